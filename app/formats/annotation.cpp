#include "app/formats/annotation.h"

#include <map>

#include "app/formats/built_in_model.h"

namespace limn {
namespace {

using CurvesById = std::map<Fingerprint, Curve>;

void addUnderFreeId(CurvesById& curves, Curve curve) {
  while (curves.contains(curve.id)) {
    ++curve.id;
  }
  curves.emplace(curve.id, std::move(curve));
}

std::vector<Curve> inOrder(CurvesById&& curves) {
  std::vector<Curve> list;
  list.reserve(curves.size());
  for (auto& [id, curve] : curves) {
    list.push_back(std::move(curve));
  }
  return list;
}

}  // namespace

QColor classColour(int index) {
  // Okabe and Ito's, which people with any common colour blindness can tell apart.
  constexpr std::array<QRgb, 6> kColours{0xF0E442, 0x56C8FF, 0xE68AC0, 0x00C896, 0xFFFFFF, 0x5A78FF};
  return kColours.at(index % kColours.size());
}

const EdgeClass* Setup::classNamed(const std::string& name) const {
  const auto found = std::ranges::find(classes, name, &EdgeClass::name);
  return found == classes.end() ? nullptr : &*found;
}

Snapshot snapshotOf(const Annotation& annotation, std::shared_ptr<const TileSource> image) {
  return {.image = std::move(image),
          .model = sharedBuiltInModel(),
          .marks = marksOf(annotation.curves),
          .areas = annotation.setup.areas,
          .settings = annotation.setup.settings};
}

bool settles(const Curve& found, const Curve& stroke) {
  return found.state == CurveState::Drawn && stroke.state == CurveState::Drawn && stroke.stroke &&
         !stroke.stroke->isSettled;
}

void takeCurves(Annotation& annotation, std::span<const Curve> found) {
  CurvesById curves;
  for (Curve& curve : annotation.curves) {
    if (curve.state != CurveState::Proposed) {
      curves.emplace(curve.id, std::move(curve));
    }
  }
  for (const Curve& curve : found) {
    const auto old = curves.find(curve.id);
    if (old == curves.end() && curve.state == CurveState::Proposed) {
      curves.emplace(curve.id, curve);
    } else if (old != curves.end() && settles(curve, old->second)) {
      old->second = curve;
    }
  }
  annotation.curves = inOrder(std::move(curves));
  annotation.curvesAreCurrent = true;
}

int fitStrokes(Annotation& annotation) {
  CurvesById curves;
  int outside = 0;
  for (Curve& curve : annotation.curves) {
    if (!curve.stroke) {
      addUnderFreeId(curves, std::move(curve));
      continue;
    }
    const std::vector<Mark> parts = partsInside(marksOf({&curve, 1}).front(), annotation.imageSize);
    outside += parts.empty() ? 1 : 0;
    for (const Mark& part : parts) {
      addUnderFreeId(curves, curveOf(part));
    }
  }
  annotation.curves = inOrder(std::move(curves));
  return outside;
}

}  // namespace limn
