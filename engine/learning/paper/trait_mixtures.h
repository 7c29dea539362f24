// On-edge and off-edge mixtures over the traits of pieces of curve.
#pragma once

#include "engine/features/traits.h"
#include "engine/learning/paper/gaussian_mixture.h"

namespace limn {

// A row for each piece, with its first `count` traits.
[[nodiscard]] Eigen::ArrayXXf tableOf(std::span<const Traits> pieces, int count);

struct TraitMixtures {
  GaussianMixture onEdge{};  // Both are empty if there was too little to fit.
  GaussianMixture offEdge{};
  float weight = 0;  // Of their log-ratio, beside the detectors' log-odds.

  [[nodiscard]] int traitCount() const { return static_cast<int>(onEdge.means.cols()); }
  // log p(y | on) - log p(y | off) for each row, within bounds, since far from all samples the tails decide.
  [[nodiscard]] Eigen::ArrayXf logRatio(const Eigen::ArrayXXf& values) const;

  bool operator==(const TraitMixtures&) const = default;
};

// With weights in strokes. Each mixture of `prior` is blended with one fitted to the marks of its kind.
[[nodiscard]] TraitMixtures refitted(TraitMixtures prior, const Samples& edges, const Samples& notEdges);

}  // namespace limn
