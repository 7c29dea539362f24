#pragma once

#include "ui/tools/gesture.h"

namespace limn {

// Selects by click or lasso; Shift adds. With one curve selected, dragging a point moves it,
// dragging the curve inserts one, and a right click or Backspace over a point removes it.
class Selector final : public Tool {
 public:
  void hover(const Document& document, const Pointer& pointer) override;
  void press(Document& document, const Pointer& pointer) override;
  void drag(Document& document, const Pointer& pointer) override;
  void release(Document& document) override;
  void confirm(Document& document) override;
  void cancel() override;
  [[nodiscard]] bool claims(const Document& document, QKeyCombination key) const override;
  void pressKey(Document& document, QKeyCombination /*key*/) override { confirm(document); }
  void paint(Inker& inker, const Document& document) const override;
  [[nodiscard]] QCursor cursor() const override { return Qt::ArrowCursor; }

 private:
  struct Grip {
    CurvePtr curve;
    Polyline shape;  // Its points, perhaps with one inserted.
    int vertex;
    Point to;
  };

  [[nodiscard]] std::optional<int> hoveredVertex(const Document& document) const;

  Pointer pointer_;
  Gesture gesture_;
  CurvePtr hovered_;
  std::optional<Grip> grip_;
};

}  // namespace limn
