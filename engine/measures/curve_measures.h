#pragma once

#include <optional>

#include "engine/core/tile_source.h"
#include "engine/measures/calibration.h"

namespace limn {

// Lengths are in the calibration's unit.
struct CurveMeasures {
  double length = 0;
  std::optional<double> width;       // At half the line's depth. A step has none.
  std::optional<double> direction;   // Of the chord, in degrees clockwise from up: 0 to 180. Not if it is closed.
  std::optional<double> tortuosity;  // The length over the chord's.
};

[[nodiscard]] CurveMeasures measure(const Polyline& curve, const TileSource& image, const Calibration& calibration);

// Clockwise from up, in degrees from 0 up to 180.
[[nodiscard]] double directionOf(Point step);

}  // namespace limn
