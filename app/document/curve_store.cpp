#include "app/document/curve_store.h"

namespace limn {

CurvePtr CurveStore::find(Fingerprint id) const {
  const auto found = curves_.find(id);
  return found == curves_.end() ? nullptr : found->second;
}

CurvePtr CurveStore::exchange(Fingerprint id, CurvePtr curve) {
  CurvePtr old = find(id);
  if (old) {
    index_.erase(id, old->points);
    curves_.erase(id);
  }
  if (curve) {
    index_.insert(id, curve->points);
    curves_.emplace(id, std::move(curve));
  }
  return old;
}

void CurveStore::collect(const cv::Rect2d& box, Curves& found) const {
  for (const Fingerprint id : index_.near(box)) {
    found.push_back(curves_.at(id));
  }
}

}  // namespace limn
