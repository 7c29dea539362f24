#pragma once

#include "engine/network/backpropagation.h"

namespace limn {

// Adam, with steps in proportion to each layer's own weights. Normalisation is folded into those, so they differ widely
// in size.
class Optimiser {
 public:
  // It changes the network's weights in place, so nothing else may share them.
  explicit Optimiser(Network& network);

  // Down the mean of the gradients. The result does not depend on the number of threads.
  void step(std::span<Gradient> gradients, float rate);

 private:
  struct Moments {
    float size = 0;  // The root mean square of the layer's first weights.
    Filters means;
    Filters squares;
  };

  Network& network_;
  std::vector<Moments> moments_;
  int steps_ = 0;
};

}  // namespace limn
