#pragma once

#include <set>

#include "ui/tools/tool.h"

namespace limn {

// Removes every stroke that it touches, whole.
class Eraser final : public Tool {
 public:
  void press(Document& document, const Pointer& pointer) override;
  void drag(Document& document, const Pointer& pointer) override;
  void release(Document& document) override;
  void cancel() override { touched_.clear(); }
  void paint(Inker& inker, const Document& document) const override;
  [[nodiscard]] QCursor cursor() const override;

 private:
  Point last_;
  std::set<Fingerprint> touched_;
};

}  // namespace limn
