#pragma once

#include <string>

#include "engine/core/geometry.h"

namespace limn {

// The size of a pixel.
struct Calibration {
  double width = 1;
  double height = 1;
  std::string unit = "px";

  [[nodiscard]] Point operator()(Point step) const { return {step.x * width, step.y * height}; }
  bool operator==(const Calibration&) const = default;
};

}  // namespace limn
