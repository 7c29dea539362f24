#pragma once

#include <QColor>
#include <QString>

#include "engine/core/curve.h"
#include "engine/measures/calibration.h"
#include "engine/pipeline/snapshot.h"

namespace limn {

inline constexpr int kMostClasses = 32;

struct EdgeClass {
  std::string name;  // The label of its curves.
  QColor colour;
  bool visible = true;
  bool locked = false;

  bool operator==(const EdgeClass&) const = default;
};

// The colour that the class with this number starts with.
[[nodiscard]] QColor classColour(int index);

// All of an annotation but its curves.
struct Setup {
  std::vector<EdgeClass> classes{{kDefaultLabel, classColour(0)}};  // At least one.
  std::vector<Area> areas{};
  Settings settings{};
  std::optional<Calibration> calibration{};  // The user's, which prevails over the image file's.

  [[nodiscard]] const EdgeClass* classNamed(const std::string& name) const;
  bool operator==(const Setup&) const = default;
};

struct Annotation {
  QString imagePath{};  // Empty for a plain file of marks.
  cv::Size imageSize{};
  std::vector<Curve> curves{};  // As the user saw them, in the order of their ids.
  Setup setup{};
  bool curvesAreCurrent = false;  // Otherwise the engine has yet to catch up with them.

  bool operator==(const Annotation&) const = default;
};

// What the engine needs to answer it, with the built-in model.
[[nodiscard]] Snapshot snapshotOf(const Annotation& annotation, std::shared_ptr<const TileSource> image);

// Whether the engine's curve is the snapped course that a stroke is waiting for.
[[nodiscard]] bool settles(const Curve& found, const Curve& stroke);

// Settles the strokes and replaces the proposals.
void takeCurves(Annotation& annotation, std::span<const Curve> found);

// Cuts strokes at the image's border, and returns how many lay wholly outside it.
int fitStrokes(Annotation& annotation);

}  // namespace limn
