// What the marks say about the kind and the scale of edge that the user means.
#pragma once

#include "engine/pipeline/guidance.h"
#include "engine/pipeline/model.h"

namespace limn {

struct Focus {
  std::vector<float> weights{};  // Of each detector. They sum to one.
  int level = 0;                 // The finest that has weight. All later stages work at it.

  // The weighted detectors' probability along a mark.
  [[nodiscard]] float strengthOf(const Reading& reading) const;
  // The same for every pixel, at `level`.
  [[nodiscard]] cv::Mat1f responseOf(const Responses& responses) const;

  bool operator==(const Focus&) const = default;
};

// From weights that need not sum to one. Fine levels and detectors that add little are dropped.
[[nodiscard]] Focus focusWith(std::vector<float> weights);
// (1 - share) * first + share * second
[[nodiscard]] Focus blend(const Focus& first, const Focus& second, float share);

// One of the witnesses must be an edge.
[[nodiscard]] Focus focusOn(std::span<const Witness> witnesses, const Scene& scene, const Model& model);

}  // namespace limn
