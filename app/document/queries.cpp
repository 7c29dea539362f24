#include "app/document/queries.h"

#include "engine/core/numbers.h"
#include "engine/measures/topology.h"

namespace limn {
namespace {

bool isLoose(const Document& document, const Curve& curve, int side) {
  const Point end = side == 0 ? curve.points.front() : curve.points.back();
  if (curve.isClosed() || isAtBorder(end, document.image()->size())) {
    return false;
  }
  // It may also end on itself, as a 6 does.
  const Polyline fine = resampled(curve.points, 1);
  constexpr int kOwnStretch = 4;
  if (countOf(fine) > 2 * kOwnStretch &&
      distanceTo({fine.begin() + (side == 0 ? kOwnStretch : 0), fine.end() - (side == 0 ? 0 : kOwnStretch)}, end) <=
          kTouching) {
    return false;
  }
  return !document.nearest(end, kTouching,
                           [&curve](const Curve& other) { return other.isEdge() && other.id != curve.id; });
}

}  // namespace

Curves curvesTouching(const Document& document, const Polyline& line, double radius) {
  std::set<CurvePtr> touched;
  for (const Point point : resampled(line, radius)) {
    for (const CurvePtr& curve : document.shownNear(boundsOf({point}, radius))) {
      if (!touched.contains(curve) && distanceTo(curve->points, point) <= radius) {
        touched.insert(curve);
      }
    }
  }
  return {touched.begin(), touched.end()};
}

Curves curvesInside(const Document& document, Polyline outline) {
  outline.push_back(outline.front());
  Curves curves = document.shownNear(boundsOf(outline));
  std::erase_if(curves, [&outline](const CurvePtr& curve) {
    const Polyline samples = resampled(curve->points, lengthOf(curve->points) / 10);
    return 2 * std::ranges::count_if(samples, [&outline](Point point) { return encloses(outline, point); }) <=
           countOf(samples);
  });
  return curves;
}

Curves inState(Curves curves, CurveState state) {
  std::erase_if(curves, [state](const CurvePtr& curve) { return curve->state != state; });
  return curves;
}

CurvePtr nextToReview(const Document& document, const Curve* after) {
  const auto rankOf = [after](const Curve& curve) {
    const bool isPast =
        after != nullptr && std::pair(curve.probability, curve.id) <= std::pair(after->probability, after->id);
    return std::tuple(isPast, curve.probability, curve.id);
  };
  CurvePtr next;
  for (const CurvePtr& curve : document.proposals().all()) {
    if ((!next || rankOf(*curve) < rankOf(*next)) && document.isEditable(*curve)) {
      next = curve;
    }
  }
  return next;
}

std::optional<LooseEnd> nextLooseEnd(const Document& document, const LooseEnd& after) {
  Curves curves = document.shownNear(document.image()->bounds());
  std::ranges::sort(curves, {}, &Curve::id);
  const auto start =
      2 * (std::ranges::lower_bound(curves, after.curve, {}, &Curve::id) - curves.begin()) + after.side + 1;
  for (int offset = 0; offset < 2 * countOf(curves); ++offset) {
    const auto [index, side] = std::div(static_cast<int>(start + offset) % (2 * countOf(curves)), 2);
    if (const Curve& curve = *curves[index]; curve.isEdge() && isLoose(document, curve, side)) {
      return LooseEnd{.curve = curve.id, .side = side, .place = side == 0 ? curve.points.front() : curve.points.back()};
    }
  }
  return std::nullopt;
}

}  // namespace limn
