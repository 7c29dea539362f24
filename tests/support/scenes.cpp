#include "tests/support/scenes.h"

#include <fstream>
#include <numbers>
#include <opencv2/core.hpp>
#include <sstream>

#include "engine/core/tiles.h"
#include "engine/learning/backbone.h"

namespace limn {

Drawing& Drawing::line(const Polyline& course, double depth, double width) {
  const Polyline points = resampled(course, 2);
  const int reach = cvCeil(4 * width) + 2;
  cv::Rect box;
  for (const Point point : points) {
    box |= grown({pixelAt(point), cv::Size(1, 1)}, reach);
  }
  box &= cv::Rect({}, pixels_.size());
  cv::Mat1f ink(box.size(), 0.0F);
  for (size_t i = 1; i < points.size(); ++i) {
    const Polyline segment{points[i - 1], points[i]};
    const cv::Rect near = grown({pixelAt(points[i]), cv::Size(1, 1)}, reach) & box;
    for (int k = 0; k < near.area(); ++k) {
      const cv::Point pixel = near.tl() + cv::Point(k % near.width, k / near.width);
      float& value = ink(pixel - box.tl());
      value =
          std::max(value, static_cast<float>(std::exp(-0.5 * square(distanceTo(segment, centreOf(pixel)) / width))));
    }
  }
  pixels_(box) += depth * ink;
  return *this;
}

Drawing& Drawing::step(Point from, Point to, double height) {
  pixels_.forEach([&](float& value, const int* at) {
    const double beyond = unit(to - from).cross(centreOf({at[1], at[0]}) - from);
    value += static_cast<float>(height * 0.5 * std::erfc(-beyond));
  });
  return *this;
}

Drawing& Drawing::noise(double deviation, int seed) {
  cv::Mat1f grain(pixels_.size());
  cv::RNG(seed).fill(grain, cv::RNG::NORMAL, 0, deviation);
  pixels_ += grain;
  return *this;
}

Snapshot Drawing::snapshot(std::vector<Mark> marks) const {
  return {
      .image = std::make_shared<MemorySource>(pixels_.clone()), .backbone = testBackbone(), .marks = std::move(marks)};
}

std::shared_ptr<const Backbone> testBackbone() {
  const auto read = [](const std::string& name) {
    std::ostringstream bytes;
    bytes << std::ifstream(LIMN_ROOT "/resources/network/" + name, std::ios::binary).rdbuf();
    return bytes.str();
  };
  static const auto kBackbone =
      std::make_shared<const Backbone>(learnedBackbone(read("encoder.onnx"), read("decoder.onnx")));
  return kBackbone;
}

Polyline wave(double left, double right, double y, double amplitude, double period) {
  Polyline line = resampled({{left, y}, {right, y}}, 1);
  for (Point& point : line) {
    point.y += amplitude * std::sin(2 * std::numbers::pi * (point.x + y) / period);
  }
  return line;
}

Polyline circle(Point centre, double radius) {
  Polyline line;
  for (int degree = 0; degree <= 360; ++degree) {
    const double angle = degree % 360 * std::numbers::pi / 180;
    line.push_back(centre + radius * Point(std::cos(angle), std::sin(angle)));
  }
  return line;
}

std::vector<Polyline> wavesAcross(cv::Size size) {
  std::vector<Polyline> waves;
  for (int y = 30; y + 20 < size.height; y += 45) {
    waves.push_back(wave(10, size.width - 10, y));
  }
  return waves;
}

Mark strokeAlong(const Polyline& course, double from, double to, MarkKind kind) {
  const Polyline points = resampled(course, 1);
  return {.kind = kind, .points = rounded({points.begin() + cvRound(from), points.begin() + cvRound(to)})};
}

double coverage(const std::vector<Curve>& curves, const Polyline& truth, double tolerance) {
  const Polyline points = resampled(truth, 2);
  const auto covered = std::ranges::count_if(points, [&](Point point) {
    return std::ranges::any_of(
        curves, [&](const Curve& curve) { return curve.isEdge() && distanceTo(curve.points, point) <= tolerance; });
  });
  return static_cast<double>(covered) / static_cast<double>(points.size());
}

double totalLength(const std::vector<Curve>& curves) {
  double length = 0;
  for (const Curve& curve : curves) {
    length += lengthOf(curve.points);
  }
  return length;
}

}  // namespace limn
