#include "ui/tools/gesture.h"

namespace limn {

void Gesture::add(const Pointer& pointer) {
  last = pointer;
  isShifted |= pointer.modifiers.testFlag(Qt::ShiftModifier);
  hereOnlyLead += pointer.asksForHereOnly() ? 1 : -1;
  const Point point = rounded({pointer.at}).front();
  if (path.empty() || path.back() != point) {
    path.push_back(point);
  }
}

Polyline Gesture::outline() const {
  const Polyline chord{path.front(), path.back()};
  if (std::ranges::all_of(path, [&chord](Point point) { return distanceTo(chord, point) <= 0.2 * lengthOf(chord); })) {
    return outlineOf(boundsOf(chord));
  }
  Polyline lasso = simplified(path, last.pixel);
  lasso.push_back(lasso.front());
  return lasso;
}

void GestureTool::paint(Inker& inker, const Document& document) const {
  if (const Polyline& path = gesture_.path; !path.empty()) {
    const Ink ink = ink_.value_or(Ink{document.currentClass().colour, kEdgeInk.width});
    inker.draw(shape_ == Shape::Outline ? gesture_.outline()
               : shape_ == Shape::Line  ? Polyline{path.front(), path.back()}
                                        : path,
               shape_ == Shape::Stroke ? inkFor(gesture_.teaching(), ink) : ink);
  }
}

}  // namespace limn
