#include "engine/pipeline/marking.h"

#include <opencv2/imgproc.hpp>

namespace limn {
namespace {

constexpr int kMarkRadius = 2;  // Ridges this near to a mark are the marked curve.
constexpr float kLeastAlignment = 0.6F;
constexpr float kLeastRidge = 0.15F;

}  // namespace

MarkingMap::MarkingMap(const Responses& responses, const Focus& focus, const Guidance& guidance)
    : stampAt_(responses.sizeAt(focus.level), 0),
      zones_(guidance.areas),
      origin_(responses.window.tl()),
      scale_(scaleOf(focus.level)) {
  for (const bool edges : {false, true}) {  // Edges last, so that they prevail.
    for (const Constraint& constraint : guidance.constraints) {
      if ((constraint.marking == Marking::Edge) != edges ||
          (constraint.bounds & cv::Rect2d(responses.window)).empty()) {
        continue;
      }
      // A not-edge stroke that follows no ridge is meant for those that it crosses.
      const bool strikesOut =
          constraint.marking == Marking::NotEdge && focus.strengthOf(*constraint.stroke) < kLeastRidge;
      for (const Polyline& stretch : clipped(constraint.line, responses.window)) {
        const Polyline line = responses.toLevel(stretch, focus.level);
        stamp(line, constraint.marking, !strikesOut);
        if (edges) {
          edges_.push_back(line);
        }
      }
    }
  }
}

void MarkingMap::stamp(const Polyline& line, Marking marking, bool isDirected) {
  const Polyline points = resampled(line, 1);
  for (int i = 0; i < countOf(points); ++i) {
    cv::circle(stampAt_, pixelAt(points[i]), kMarkRadius, countOf(stamps_), cv::FILLED);
    stamps_.push_back({marking, isDirected && points.size() > 2
                                    ? tangentAt(points, std::min(i + 1, countOf(points) - 1), 2)
                                    : Point()});
  }
}

Marking MarkingMap::of(std::span<const Point> ridge) const {
  const Point direction = unit(ridge.back() - ridge.front());
  std::array<int, kMarkingCount> votes{};
  for (const Point point : ridge) {
    const Stamp& stamp = stamps_[stampAt_(pixelAt(point))];
    const bool runsAlong = stamp.direction == Point() || std::abs(stamp.direction.dot(direction)) > kLeastAlignment;
    ++votes.at(static_cast<size_t>(runsAlong ? stamp.marking : Marking::None));
  }
  if (const auto marking = static_cast<Marking>(std::ranges::max_element(votes) - votes.begin());
      marking != Marking::None) {
    return marking;
  }
  // A ridge that reaches into the open is cut at the outline later, exactly.
  const Zones::Zone zone = zones_.at(ridge.front() * scale_ + origin_);
  if (zone == Zones::Zone::Open || zones_.at(ridge.back() * scale_ + origin_) == Zones::Zone::Open) {
    return Marking::None;
  }
  return zone == Zones::Zone::Checked ? Marking::Checked : Marking::Excluded;
}

}  // namespace limn
