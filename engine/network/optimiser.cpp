#include "engine/network/optimiser.h"

#include <opencv2/core.hpp>

#include "engine/core/parallel.h"
#include "engine/kernels/gradients.h"

namespace limn {
namespace {

constexpr float kMeanDecay = 0.9F;
constexpr float kSquareDecay = 0.99F;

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
  for (int round = 0; round < 4; ++round) {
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

}  // namespace

Optimiser::Optimiser(Network& network) : network_(network), moments_(network.layers.size()) {
  for (size_t i = 0; i < moments_.size(); ++i) {
    if (const auto* convolve = std::get_if<Convolve>(&network.layers[i].operation)) {
      const cv::Mat1f& weights = convolve->filters.weights;
      moments_[i] = {static_cast<float>(std::max(cv::norm(weights) / std::sqrt(weights.total()),
                                                 network.layers[i].inputs[0] == 0 ? 0.1 : 0)),
                     {weights.rows, weights.cols},
                     {weights.rows, weights.cols}};
    }
  }
}

void Optimiser::step(std::span<Gradient> gradients, float rate) {
  ++steps_;
  // The running means start at zero.
  const auto correction =
      static_cast<float>(std::sqrt(1 - std::pow(kSquareDecay, steps_)) / (1 - std::pow(kMeanDecay, steps_)));
  inParallel(countOf(moments_), [&](int layer) {
    Filters& sum = gradients.front()[layer];
    if (sum.weights.empty()) {
      return;
    }
    for (Gradient& other : gradients.subspan(1)) {
      addScaled(valuesOf(other[layer].weights), 1, sum.weights[0]);
      addScaled(valuesOf(other[layer].bias), 1, sum.bias[0]);
    }
    auto& [size, means, squares] = moments_[layer];
    auto& [footprint, filters] = std::get<Convolve>(network_.layers[layer].operation);
    takeAdamStep({rate * correction * (float)0.2, kMeanDecay, kSquareDecay}, valuesOf(sum.bias), means.bias[0],
                 squares.bias[0], filters.bias[0]);
    if (footprint.side > 1 && network_.layers[layer].inputs.front() != 0) {
      const float momentum = 0.9;
      cv::addWeighted(means.weights, momentum, sum.weights, 1 - momentum, 0, means.weights);
      cv::addWeighted(means.weights, momentum, sum.weights, 1 - momentum, 0, sum.weights);
      cv::Mat1f update = orthogonalised(sum.weights);
      addScaled(valuesOf(update), -rate * size * 0.2F * std::sqrt((float)update.rows), filters.weights[0]);
      return;
    }
    takeAdamStep({rate * correction * size, kMeanDecay, kSquareDecay}, valuesOf(sum.weights), means.weights[0],
                 squares.weights[0], filters.weights[0]);
  });
}

}  // namespace limn
