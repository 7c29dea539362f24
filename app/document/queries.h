// Finding curves and places for the user to look at.
#pragma once

#include "app/document/document.h"

namespace limn {

// The shown curves within `radius` of the line.
[[nodiscard]] Curves curvesTouching(const Document& document, const Polyline& line, double radius);
// The shown curves that lie mostly inside the outline, which need not be closed.
[[nodiscard]] Curves curvesInside(const Document& document, Polyline outline);
[[nodiscard]] Curves inState(Curves curves, CurveState state);

// The editable proposal that comes next, from the least certain up and then round again; or null.
// After null it is the least certain.
[[nodiscard]] CurvePtr nextToReview(const Document& document, const Curve* after);

struct LooseEnd {
  Fingerprint curve = 0;
  int side = -1;
  Point place;
};
// The next end, in a fixed order and then round again, that touches neither a curve nor the border.
[[nodiscard]] std::optional<LooseEnd> nextLooseEnd(const Document& document, const LooseEnd& after);

}  // namespace limn
