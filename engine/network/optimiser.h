#pragma once

#include "engine/network/backpropagation.h"

namespace limn {

// Muon for the inner convolutions, which it trains in fewer steps, and Adam for the rest. Steps are in proportion to
// each layer's own weights: normalisation is folded into those, so they differ widely in size.
class Optimiser {
 public:
  // It works on a copy of the weights.
  explicit Optimiser(Network network);

  [[nodiscard]] const Network& network() const { return network_; }
  // Down the sum of the gradients, which it uses up. The result does not depend on the number of threads.
  void step(std::span<Gradient> gradients, float rate);

 private:
  struct Moments {
    float size = 0;  // The root mean square of the layer's first weights.
    Filters means;
    Filters squares;
  };

  Network network_;
  std::vector<Moments> moments_;
  int steps_ = 0;
};

}  // namespace limn
