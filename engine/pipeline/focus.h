// What the marks say about the kind and the scale of edge that the user means.
#pragma once

#include "engine/pipeline/reading.h"

namespace limn {

struct Focus {
  std::vector<float> weights;  // Of each detector. They sum to one.
  int level = 0;               // The finest that has weight. All later stages work at it.

  // The weighted detectors' probability along a mark.
  [[nodiscard]] float strengthOf(const Reading& reading) const;
  // The same for every pixel, at `level`.
  [[nodiscard]] cv::Mat1f responseOf(const Responses& responses) const;
};

// How many ordinary strokes a mark is worth. Its pixels are far from independent.
[[nodiscard]] float worthOf(const Reading& reading);

[[nodiscard]] Focus focusOn(std::span<const Reading* const> readings, const Scene& scene);

}  // namespace limn
