#pragma once

#include "engine/learning/stages.h"

namespace limn {

struct Settings {
  static constexpr double kLeastSensitivity = 0.05;
  static constexpr double kMostSensitivity = 0.95;
  static constexpr double kMostShortest = 300;

  // Edges are proposed where their probability is at least 1 - sensitivity.
  double sensitivity = 0.5;
  double shortest = 0;  // Proposals shorter than this many pixels are left out.
  // If the image is noisy, work from the image that the Beltrami flow estimates.
  bool denoise = true;
  Stages stages{};

  bool operator==(const Settings&) const = default;
};

}  // namespace limn
