#pragma once

#include "app/document/guide.h"
#include "engine/contours/live_wire.h"
#include "ui/tools/tool.h"

namespace limn {

// Traces a curve from click to click along the learned edge probability; with Shift, straight.
// Starting on the end of a curve extends that curve.
class Tracer final : public Tool {
 public:
  // It refers to `maps`, which the engine keeps up to date.
  explicit Tracer(const std::vector<TileMaps>& maps) : maps_(maps) {}

  void hover(const Document& document, const Pointer& pointer) override;
  void press(Document& document, const Pointer& pointer) override { hover(document, pointer); }
  void drag(Document& document, const Pointer& pointer) override { hover(document, pointer); }
  void release(Document& document) override;
  void confirm(Document& document) override;
  void cancel() override;
  [[nodiscard]] bool claims(const Document& document, QKeyCombination key) const override;
  void pressKey(Document& document, QKeyCombination key) override;
  void paint(Inker& inker, const Document& document) const override;

 private:
  struct Trace {
    Polyline points;
    std::vector<size_t> clicks;  // How many points there were after each.
    CurvePtr extended;
    Revision revision = 0;  // Of the document at the last click.
  };

  void aim(const Document& document, const Pointer& pointer);
  void restartWire();

  const std::vector<TileMaps>& maps_;
  Trace trace_;
  Trace cancelled_;
  std::optional<Guide> guide_;
  std::optional<LiveWire> wire_;
  std::optional<Point> target_;
  CurvePtr targetCurve_;  // If the target is the end of one.
  Polyline preview_;
};

}  // namespace limn
