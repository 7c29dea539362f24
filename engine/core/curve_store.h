#pragma once

#include <memory>

#include "engine/core/curve.h"
#include "engine/core/line_index.h"
#include "engine/core/shared_map.h"

namespace limn {

// Curves never change once shared, so threads can hold them while the document moves on.
using CurvePtr = std::shared_ptr<const Curve>;
using Curves = std::vector<CurvePtr>;

// Curves by id and by place. A copy is cheap at any size, and may go to another thread.
class CurveStore {
 public:
  [[nodiscard]] size_t size() const { return curves_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Curves all() const;
  [[nodiscard]] CurvePtr find(Fingerprint id) const;
  // Puts `curve`, which may be null, under the id, and returns what was there.
  CurvePtr exchange(Fingerprint id, CurvePtr curve);
  void put(Curve curve);
  // Appends every curve that enters the box, and some that only come near.
  void collect(const cv::Rect2d& box, Curves& found) const;

 private:
  SharedMap<CurvePtr> curves_;
  LineIndex index_;
};

}  // namespace limn
