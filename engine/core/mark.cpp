#include "engine/core/mark.h"

namespace limn {

std::vector<Mark> partsInside(const Mark& mark, cv::Size image) {
  const cv::Rect2d bounds({}, cv::Size2d(image));
  const auto isInside = [&](Point point) {
    return point.x >= 0 && point.y >= 0 && point.x <= bounds.width && point.y <= bounds.height;
  };
  if (std::ranges::all_of(mark.settled.empty() ? mark.points : mark.settled, isInside)) {
    return {mark};
  }
  std::vector<Mark> parts;
  for (Polyline& stretch : clipped(mark.settled.empty() ? mark.points : mark.settled, bounds)) {
    Mark& part = parts.emplace_back(mark);
    part.exact |= !mark.settled.empty();
    part.pinned = {mark.pinned[0] && stretch.front() == mark.points.front(),
                   mark.pinned[1] && stretch.back() == mark.points.back()};
    part.points = rounded(std::move(stretch));
    part.settled = {};
    part.id = part.fingerprint();
  }
  return parts;
}

}  // namespace limn
