#pragma once

namespace limn {

// The stages that marks act through. They are switched off only to measure what each is worth.
struct Stages {
  bool refitMixtures = true;
  bool rebuildDictionary = true;
  bool propagate = true;

  bool operator==(const Stages&) const = default;
};

struct Settings {
  static constexpr double kLeastSensitivity = 0.05;
  static constexpr double kMostSensitivity = 0.95;
  static constexpr double kMostShortest = 300;

  // Edges are proposed where their probability is at least 1 - sensitivity.
  double sensitivity = 0.5;
  double shortest = 0;  // Proposals shorter than this many pixels are left out.
  // If the image is noisy, work from the image and the gradient field that the Beltrami flow estimates.
  bool denoise = true;
  Stages stages{};

  bool operator==(const Settings&) const = default;
};

}  // namespace limn
