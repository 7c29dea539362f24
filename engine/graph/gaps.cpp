#include "engine/graph/gaps.h"

#include <set>

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr int kLongestGap = 24;
constexpr double kLeastAlignment = 0.4;  // The cosine of the widest turn into a gap.
constexpr double kEndAppeal = 0.6;       // Another free end is as good as a curve at this share of its distance.

// The nearest place on each of the four sides.
std::array<Point, 4> feetOf(Point point, cv::Size image) {
  return {Point(0, point.y), Point(image.width, point.y), Point(point.x, 0), Point(point.x, image.height)};
}

// Longer for a gap that turns away, and infinite for one that turns too far.
double costOf(Point step, Point heading) {
  const double length = cv::norm(step);
  const double alignment = step.dot(heading) / length;
  return length <= kLongestGap && alignment >= kLeastAlignment ? length * (3 - 2 * alignment) : INFINITY;
}

class NodeGrid {
 public:
  NodeGrid(const RidgeGraph& graph, cv::Size image)
      : cells_(image.width / kLongestGap + 1, image.height / kLongestGap + 1),
        first_(cells_.area(), -1),
        next_(graph.nodeCount()) {
    for (int node = 0; node < graph.nodeCount(); ++node) {
      if (!graph.arcsFrom(node).empty()) {
        const cv::Point cell = pixelAt(graph.placeOf(node) / kLongestGap);
        next_[node] = std::exchange(first_[cell.y * cells_.width + cell.x], node);
      }
    }
  }

  template <typename Visit>
  void forEachNear(Point point, const Visit& visit) const {
    const cv::Rect near =
        cv::Rect(pixelAt(point / kLongestGap) - cv::Point(1, 1), cv::Size(3, 3)) & cv::Rect({}, cells_);
    for (int k = 0; k < near.area(); ++k) {
      for (int node = first_[(near.y + k / near.width) * cells_.width + near.x + k % near.width]; node >= 0;
           node = next_[node]) {
        visit(node);
      }
    }
  }

 private:
  cv::Size cells_;
  std::vector<int> first_;  // Each cell's nodes are a linked list.
  std::vector<int> next_;
};

struct Gap {
  static constexpr int kFrame = -1;

  double cost = INFINITY;
  int target = kFrame;
  Point place{};
};

Gap gapFrom(int node, const RidgeGraph& graph, const std::vector<bool>& promising, const NodeGrid& grid,
            cv::Size image) {
  const Point place = graph.placeOf(node);
  const std::span<const Arc> arcs = graph.arcsFrom(node);
  const bool isFreeEnd = arcs.size() == 1 && promising[arcs[0].link];
  const Point ahead = -graph.heading(arcs[0]);
  Gap best;
  const auto consider = [&best](const Gap& gap) { best = gap.cost < best.cost ? gap : best; };
  for (const Point foot : feetOf(place, image)) {
    const double distance = cv::norm(foot - place);
    consider({.cost = distance < kFrameMargin ? distance - kFrameMargin
                      : isFreeEnd             ? costOf(foot - place, ahead)
                                              : INFINITY,
              .place = foot});
  }
  if (isFreeEnd) {
    grid.forEachNear(place, [&](int other) {
      if (other != node) {
        const double appeal = graph.arcsFrom(other).size() == 1 ? kEndAppeal : 1;
        consider({appeal * costOf(graph.placeOf(other) - place, ahead), other, graph.placeOf(other)});
      }
    });
  }
  return best;
}

}  // namespace

bool isOnFrame(Point point, cv::Size image) {
  return point.x <= 0 || point.y <= 0 || point.x >= image.width || point.y >= image.height;
}

bool runsAlongFrame(Point first, Point second, cv::Size image) {
  const Point step = second - first;
  const auto isNear = [](double a, double b, int side) {
    return std::max(a, b) < kFrameMargin || std::min(a, b) > side - kFrameMargin;
  };
  return std::abs(step.x) < std::abs(step.y) ? isNear(first.x, second.x, image.width)
                                             : isNear(first.y, second.y, image.height);
}

void addGaps(RidgeGraph& graph, const std::vector<bool>& promising, cv::Size image) {
  const NodeGrid grid(graph, image);
  std::set<std::pair<int, int>> joined;
  int nextNode = graph.nodeCount();
  for (int node = 0; node < graph.nodeCount(); ++node) {
    const Gap gap = graph.arcsFrom(node).empty() ? Gap() : gapFrom(node, graph, promising, grid, image);
    if (std::isfinite(gap.cost) && joined.insert(std::minmax(node, gap.target)).second) {
      graph.addLink(node, gap.target == Gap::kFrame ? nextNode++ : gap.target,
                    resampled({graph.placeOf(node), gap.place}, 1));
    }
  }
  graph.indexArcs();
}

}  // namespace limn
