#include "engine/graph/live_wire.h"

#include <numbers>

#include "engine/core/numbers.h"
#include "engine/core/tiles.h"
#include "engine/graph/snapping.h"

namespace limn {
namespace {

constexpr float kFlatness = 12;  // Of 255. Where there is no edge, a pixel costs about 20 on one.

}  // namespace

LiveWire::LiveWire(cv::Mat1b guide, Point start)
    : guide_(std::move(guide)),
      start_(start),
      costs_(guide_.total(), std::numeric_limits<float>::max()),
      previous_(guide_.total(), -1) {
  costs_[indexAt(start)] = 0;
  frontier_.emplace(0, indexAt(start));
}

int LiveWire::indexAt(Point point) const {
  return cvFloor(std::clamp(point.y, 0.0, guide_.rows - 0.5)) * guide_.cols +
         cvFloor(std::clamp(point.x, 0.0, guide_.cols - 0.5));
}

void LiveWire::settleNext() {
  const auto [cost, index] = frontier_.top();
  frontier_.pop();
  const cv::Point here(index % guide_.cols, index / guide_.cols);
  const cv::Rect around = grown({here, cv::Size(1, 1)}, 1) & cv::Rect({}, guide_.size());
  for (int y = around.y; y < around.br().y && cost == costs_[index]; ++y) {
    for (int x = around.x; x < around.br().x; ++x) {
      const float length = x != here.x && y != here.y ? std::numbers::sqrt2_v<float> : 1;
      const float reached = cost + length / (kFlatness + static_cast<float>(guide_(y, x)));
      if (const int next = y * guide_.cols + x; reached < costs_[next]) {
        costs_[next] = reached;
        previous_[next] = index;
        frontier_.emplace(reached, next);
      }
    }
  }
}

Polyline LiveWire::wayTo(Point end) {
  const int target = indexAt(end);
  while (!frontier_.empty() && frontier_.top().first < costs_[target]) {
    settleNext();
  }
  Polyline way;
  for (int index = target; index >= 0; index = previous_[index]) {
    way.push_back(centreOf({index % guide_.cols, index / guide_.cols}));
  }
  std::ranges::reverse(way);
  way = refinedOn(guide_, way);
  way.front() = start_;
  if (way.size() > 1 && cv::norm(way.back() - end) < 2) {
    way.pop_back();
  }
  way.push_back(end);
  return simplified(way, 0.1);
}

Point peakNear(const cv::Mat1b& guide, Point point, double radius) {
  const cv::Rect around = grown({pixelAt(point), cv::Size(1, 1)}, cvCeil(radius)) & cv::Rect({}, guide.size());
  Point best = point;
  double highest = 2 * kFlatness;
  for (int k = 0; k < around.area(); ++k) {
    const cv::Point pixel = around.tl() + cv::Point(k % around.width, k / around.width);
    const double height = guide(pixel) * (1 - square(cv::norm(centreOf(pixel) - point) / (radius + 1)));
    if (height > highest) {
      highest = height;
      best = centreOf(pixel);
    }
  }
  return best;
}

}  // namespace limn
