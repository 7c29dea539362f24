#include "engine/core/curve_store.h"

namespace limn {

Curves CurveStore::all() const {
  Curves all;
  all.reserve(size());
  curves_.forEach([&all](Fingerprint /*id*/, const CurvePtr& curve) { all.push_back(curve); });
  return all;
}

CurvePtr CurveStore::find(Fingerprint id) const {
  const CurvePtr* found = curves_.find(id);
  return found == nullptr ? nullptr : *found;
}

CurvePtr CurveStore::exchange(Fingerprint id, CurvePtr curve) {
  CurvePtr old = find(id);
  if (old) {
    index_.erase(id, old->points);
    curves_.erase(id);
  }
  if (curve) {
    index_.insert(id, curve->points);
    curves_[id] = std::move(curve);
  }
  return old;
}

void CurveStore::put(Curve curve) {
  const Fingerprint id = curve.id;
  curve.points.shrink_to_fit();
  exchange(id, std::make_shared<const Curve>(std::move(curve)));
}

void CurveStore::collect(const cv::Rect2d& box, Curves& found) const {
  for (const Fingerprint id : index_.near(box)) {
    found.push_back(find(id));
  }
}

}  // namespace limn
