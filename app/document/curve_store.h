#pragma once

#include <map>
#include <memory>

#include "engine/core/curve.h"
#include "engine/core/line_index.h"

namespace limn {

// Curves never change once shared, so threads can hold them while the document moves on.
using CurvePtr = std::shared_ptr<const Curve>;
using Curves = std::vector<CurvePtr>;

// Curves by id and by place.
class CurveStore {
 public:
  [[nodiscard]] const std::map<Fingerprint, CurvePtr>& all() const { return curves_; }
  [[nodiscard]] CurvePtr find(Fingerprint id) const;

  // Puts `curve`, which may be null, under the id, and returns what was there.
  CurvePtr exchange(Fingerprint id, CurvePtr curve);

  // Appends every curve that enters the box, and some that only come near.
  void collect(const cv::Rect2d& box, Curves& found) const;

 private:
  std::map<Fingerprint, CurvePtr> curves_;
  LineIndex index_;
};

}  // namespace limn
