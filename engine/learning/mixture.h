// Mixtures of two Gaussians over whitened descriptors:  p(z) = sum_k w_k N(z; mean_k, scatter_k + noise).
#pragma once

#include <Eigen/Core>
#include <vector>

namespace limn {

struct WeightedSamples {
  Eigen::MatrixXf values;  // A column for each.
  Eigen::VectorXf weights;

  [[nodiscard]] Eigen::VectorXf mean() const { return values * weights / (weights.sum() + 1e-6F); }
};

// A few strokes cannot give a covariance. So each component behaves as if it had also seen `weight` strokes whose
// scatter is the share `spread` of the whole image's.
struct ScatterPrior {
  float weight;
  float spread;
  Eigen::MatrixXf noise;  // The image's scatter is the identity less this.
};

// w_k N(z) = exp(offset - |root (z - mean)|^2 / 2) / (2 pi)^(d/2)
struct Component {
  Eigen::VectorXf mean;
  Eigen::MatrixXf root;  // Lower triangular.
  float offset;
};

// The direction in which the columns reach furthest from zero.
[[nodiscard]] Eigen::VectorXf principalAxis(const Eigen::MatrixXf& columns);

// Splits the samples across their principal axis, and improves on that by one round of EM. Empty for no samples.
[[nodiscard]] std::vector<Component> fitMixture(const WeightedSamples& samples, const ScatterPrior& prior);

}  // namespace limn
