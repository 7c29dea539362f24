// The gradient of a loss with respect to a network's weights. The forward pass is that of the same operations.
#pragma once

#include "engine/network/network.h"

namespace limn {

// For each layer, in the shape of its filters. Empty for a layer that is not trained.
using Gradient = std::vector<Filters>;

// Given the network's output, writes the loss's gradient with respect to it. Both have a row for each row of pixels.
using Loss = std::function<void(const cv::Mat1f& output, cv::Mat1f& gradient)>;

// For a network of plain convolutions, with one input and one output. A convolution is trained if its output reaches
// the network's only through convolutions and sums: what feeds a division stays as it is.
class Backpropagation {
 public:
  // It holds for the weights as they are now.
  Backpropagation(const Network& network, Precision precision);

  // `input` has a channel for each of the network's.
  [[nodiscard]] Gradient gradientOf(const cv::Mat& input, const Loss& loss) const;

 private:
  Network network_;
  Precision precision_;
  std::vector<bool> needsGradient_;  // For each map.
  // For each convolution whose input needs one: its transpose, for each row within a stride.
  std::vector<std::vector<Filters>> transposes_;
};

}  // namespace limn
