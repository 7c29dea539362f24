#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>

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

// `calibrationAt` is asked about each curve's middle, from several threads.
[[nodiscard]] std::vector<CurveMeasures> measure(std::span<const Polyline* const> curves, const TileSource& image,
                                                 const std::function<Calibration(Point)>& calibrationAt,
                                                 const std::stop_token& stop = {});

[[nodiscard]] double lengthOf(const Polyline& line, const Calibration& calibration);

// Clockwise from up, in degrees from 0 up to 180.
[[nodiscard]] double directionOf(Point step);

}  // namespace limn
