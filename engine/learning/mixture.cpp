#include "engine/learning/mixture.h"

#include <Eigen/Cholesky>

#include "engine/core/numbers.h"

namespace limn {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr float kLeastVariance = 0.01F;

// EM's maximisation for one component, which has those shares of the samples.
Component componentOf(const WeightedSamples& all, const VectorXf& shares, const ScatterPrior& prior) {
  const WeightedSamples own{all.values, all.weights.cwiseProduct(shares)};
  const float total = own.weights.sum();
  const VectorXf mean = own.mean();
  const MatrixXf centred = (own.values.colwise() - mean) * own.weights.cwiseSqrt().asDiagonal();
  const MatrixXf identity = MatrixXf::Identity(mean.size(), mean.size());
  const MatrixXf scatter = centred * centred.transpose() + prior.weight * prior.spread * (identity - prior.noise);
  const MatrixXf covariance = scatter / (total + prior.weight) + prior.noise + kLeastVariance * identity;
  const MatrixXf root = covariance.llt().matrixL().solve(identity);
  return {mean, root, root.diagonal().array().log().sum() + std::log(total / all.weights.sum() + 1e-9F)};
}

VectorXf logDensityOf(const Component& component, const MatrixXf& values) {
  return component.offset - (component.root * (values.colwise() - component.mean)).colwise().squaredNorm().array() / 2;
}

}  // namespace

// By repeated squaring, as in the training recipe.
VectorXf principalAxis(const MatrixXf& columns) {
  MatrixXf power = columns * columns.transpose();
  for (int round = 0; round < 5; ++round) {
    power /= power.norm() + 1e-9F;
    power = power * power;
  }
  Eigen::Index longest = 0;
  power.diagonal().maxCoeff(&longest);
  return power.col(longest);
}

std::vector<Component> fitMixture(const WeightedSamples& samples, const ScatterPrior& prior) {
  if (samples.weights.sum() <= 0) {
    return {};
  }
  const auto maximise = [&](const VectorXf& first) {
    return std::vector{componentOf(samples, first, prior), componentOf(samples, 1 - first.array(), prior)};
  };
  const MatrixXf centred = samples.values.colwise() - samples.mean();
  const VectorXf axis = principalAxis(centred * samples.weights.cwiseSqrt().asDiagonal());
  const std::vector<Component> halves = maximise(((centred.transpose() * axis).array() > 0).cast<float>());
  return maximise(
      (logDensityOf(halves[0], samples.values) - logDensityOf(halves[1], samples.values)).unaryExpr(&logistic));
}

}  // namespace limn
