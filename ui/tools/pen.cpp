#include "ui/tools/pen.h"

namespace limn {
namespace {

constexpr double kHandShake = 5;  // On the screen.

}  // namespace

void Pen::press(Document& document, const Pointer& pointer) {
  const double reach = std::clamp(std::round(kHandShake * pointer.pixel), 2.0, Mark::kLargestReach);
  stroke_ = {.kind = stroke_.kind, .reach = reach};
  drag(document, pointer);
}

void Pen::drag(Document& /*document*/, const Pointer& pointer) {
  stroke_.exact |= pointer.modifiers.testFlag(Qt::ShiftModifier);
  const Point point = rounded({pointer.at}).front();
  if (stroke_.points.empty() || stroke_.points.back() != point) {
    stroke_.points.push_back(point);
  }
}

void Pen::release(Document& document) {
  if (!clipped(stroke_.points, document.image()->bounds()).empty()) {
    document.addMark(stroke_);
  }
  cancel();
}

void Pen::paint(Inker& inker, const Document& /*document*/) const { inker.draw(stroke_.points, inkOf(stroke_.kind)); }

}  // namespace limn
