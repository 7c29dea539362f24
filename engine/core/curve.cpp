#include "engine/core/curve.h"

namespace limn {

Curve curveOf(const Mark& mark) {
  const bool isEdge = mark.kind == MarkKind::Edge;
  Polyline points = mark.settled.empty() ? mark.points : mark.settled;
  points.resize(std::max<size_t>(points.size(), 2), points.front());
  return {.id = mark.id != 0 ? mark.id : mark.fingerprint(),
          .state = isEdge ? CurveState::Drawn : CurveState::Rejected,
          .points = std::move(points),
          .label = mark.label,
          .slice = mark.slice,
          .teaching = mark.teaching,
          .stroke = Stroke{mark.points, mark.exact, mark.reach, mark.pinned,
                           isEdge && (mark.exact || !mark.settled.empty())}};
}

std::vector<Mark> marksOf(std::span<const Curve> curves) {
  std::vector<Mark> marks;
  for (const Curve& curve : curves) {
    if (curve.state != CurveState::Proposed) {
      const Stroke stroke = curve.stroke.value_or(Stroke{.points = curve.points, .exact = true});
      marks.push_back({.kind = curve.isEdge() ? MarkKind::Edge : MarkKind::NotEdge,
                       .points = stroke.points,
                       .exact = stroke.exact,
                       .reach = stroke.reach,
                       .pinned = stroke.pinned,
                       .label = curve.label,
                       .slice = curve.slice,
                       .teaching = curve.teaching,
                       .settled = stroke.isSettled && !stroke.exact ? curve.points : Polyline(),
                       .id = curve.id,
                       .isAccepted = curve.state == CurveState::Accepted});
    }
  }
  return marks;
}

}  // namespace limn
