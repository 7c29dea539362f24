#include "engine/network/optimiser.h"

#include <opencv2/core.hpp>

#include "engine/core/parallel.h"
#include "engine/kernels/gradients.h"

namespace limn {
namespace {

constexpr float kMeanDecay = 0.9F;
constexpr float kSquareDecay = 0.99F;
constexpr float kBiasSize = 0.2F;
constexpr double kLeastSize = 0.02;  // So that weights which start near zero can grow.
constexpr int kNewtonRounds = 4;

std::span<float> valuesOf(cv::Mat1f& matrix) { return {matrix[0], matrix.total()}; }

cv::Mat1f product(const cv::Mat1f& left, const cv::Mat1f& right) {
  Filters filters;
  filters.weights = right;
  filters.bias = cv::Mat1f(1, right.cols, 0.0F);
  cv::Mat1f result(left.rows, right.cols);
  applyFilters(filters.at(Precision::Fast), {left[0], left.rows, left.cols}, result[0]);
  return result;
}

// With its singular values brought near to one, by Newton and Schulz's iteration with the coefficients of Muon's
// authors.
cv::Mat1f orthogonalised(cv::Mat1f tall) {
  tall /= cv::norm(tall) + 1e-20;
  for (int round = 0; round < kNewtonRounds; ++round) {
    // The product of a matrix's transpose with itself is the gradient of a layer whose inputs and outputs it is.
    cv::Mat1f gram(tall.cols, tall.cols, 0.0F);
    const int half = tall.rows / 2;
    const std::array<const float*, 2> halves{tall[0], tall[half]};
    addWeightGradient({halves, tall.cols, half, tall.cols}, 1, halves, Precision::Fast, gram);
    cv::Mat1f polynomial = 2.0315 * product(gram, gram) - 4.775 * gram;
    polynomial.diag() += 3.4445;
    tall = product(tall, polynomial);
  }
  return tall;
}

void takeMuonStep(float rate, cv::Mat1f& gradient, cv::Mat1f& mean, cv::Mat1f& weights) {
  cv::addWeighted(mean, kMeanDecay, gradient, 1 - kMeanDecay, 0, mean);
  cv::addWeighted(mean, kMeanDecay, gradient, 1 - kMeanDecay, 0, gradient);
  cv::Mat1f update = orthogonalised(gradient);
  const float likeAdam = 0.2F * std::sqrt(static_cast<float>(update.rows));
  addScaled(valuesOf(update), -rate * likeAdam, weights[0]);
}

}  // namespace

Optimiser::Optimiser(Network network) : network_(std::move(network)), moments_(network_.layers.size()) {
  for (size_t i = 0; i < moments_.size(); ++i) {
    if (auto* convolve = std::get_if<Convolve>(&network_.layers[i].operation)) {
      const cv::Mat1f& weights = convolve->filters.weights = convolve->filters.weights.clone();
      convolve->filters.bias = convolve->filters.bias.clone();
      moments_[i] = {static_cast<float>(std::max(cv::norm(weights) / std::sqrt(weights.total()), kLeastSize)),
                     {weights.rows, weights.cols},
                     {weights.rows, weights.cols}};
    }
  }
}

void Optimiser::step(std::span<Gradient> gradients, float rate) {
  ++steps_;
  // The running means start at zero.
  const float adamRate =
      rate * static_cast<float>(std::sqrt(1 - std::pow(kSquareDecay, steps_)) / (1 - std::pow(kMeanDecay, steps_)));
  inParallel(countOf(moments_), [&](int index) {
    Filters& sum = gradients.front()[index];
    if (sum.weights.empty()) {
      return;
    }
    for (Gradient& other : gradients.subspan(1)) {
      addScaled(valuesOf(other[index].weights), 1, sum.weights[0]);
      addScaled(valuesOf(other[index].bias), 1, sum.bias[0]);
    }
    Layer& layer = network_.layers[index];
    auto& [footprint, filters] = std::get<Convolve>(layer.operation);
    auto& [size, means, squares] = moments_[index];
    takeAdamStep({adamRate * kBiasSize, kMeanDecay, kSquareDecay}, valuesOf(sum.bias), means.bias[0], squares.bias[0],
                 filters.bias[0]);
    if (footprint.side > 1 && layer.inputs.front() != 0) {
      takeMuonStep(rate * size, sum.weights, means.weights, filters.weights);
    } else {
      takeAdamStep({adamRate * size, kMeanDecay, kSquareDecay}, valuesOf(sum.weights), means.weights[0],
                   squares.weights[0], filters.weights[0]);
    }
  });
}

}  // namespace limn
