#pragma once

#include "ui/tools/tool.h"

namespace limn {

// Draws a mark. If Shift is held at any time during the stroke, it is not snapped.
class Pen final : public Tool {
 public:
  explicit Pen(MarkKind kind) : stroke_{.kind = kind} {}

  void press(Document& document, const Pointer& pointer) override;
  void drag(Document& document, const Pointer& pointer) override;
  void release(Document& document) override;
  void cancel() override { stroke_.points.clear(); }
  void paint(Inker& inker, const Document& document) const override;

 private:
  Mark stroke_;
};

}  // namespace limn
