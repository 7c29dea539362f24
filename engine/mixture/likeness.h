// The on-edge and off-edge mixtures, over all filters' responses together.
//
// Each is the mixture of the image's own curves, as a prior, blended with one fitted to the marks.
// So their ratio moves only for curves that resemble a mark more than they resemble curves at large.
#pragma once

#include <span>

#include "engine/mixture/example.h"

namespace limn {

struct Likeness {
  GaussianMixture onEdge;
  GaussianMixture offEdge;

  // log p(y | on) - log p(y | off) for each row; zero if nothing was fitted.
  [[nodiscard]] Eigen::ArrayXf logRatio(const Eigen::ArrayXXf& values) const;
  // The same within bounds, since far from all samples the tails decide.
  [[nodiscard]] Eigen::ArrayXf boundedLogRatio(const Eigen::ArrayXXf& values) const {
    return logRatio(values).max(-5).min(5);
  }

  bool operator==(const Likeness&) const = default;
};

[[nodiscard]] Likeness fitLikeness(const Samples& curves, std::span<const Example> examples);

}  // namespace limn
