#pragma once

#include <QCursor>

#include "app/document/document.h"
#include "ui/tools/ink.h"

namespace limn {

struct Pointer {
  Point at;      // In the image.
  double pixel;  // The size of a screen pixel there.
  Qt::KeyboardModifiers modifiers;
};

// What dragging on the canvas does. A whole drag is one step in the document's history.
class Tool {
 public:
  virtual ~Tool() = default;

  virtual void press(Document& document, const Pointer& pointer) = 0;
  virtual void drag(Document& document, const Pointer& pointer) = 0;
  virtual void release(Document& document) = 0;
  virtual void cancel() = 0;

  // The drag in progress.
  virtual void paint(Inker& inker, const Document& document) const = 0;
  [[nodiscard]] virtual QCursor cursor() const { return Qt::CrossCursor; }
};

}  // namespace limn
