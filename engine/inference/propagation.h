// Beliefs over dictionary patches, one variable per cell:
//   p(x | y) ~ prod_p m_p(x_p) * prod_(p,q) psi(x_p, x_q).
// Sum-product messages are repeated until they settle: exact on a tree, approximate on a grid.
#pragma once

#include <functional>
#include <stop_token>

#include "engine/dictionary/affinity.h"
#include "engine/inference/field.h"

namespace limn {

struct PropagationOptions {
  // Sweeps run in turn from the top left and from the bottom right, each using its own newest
  // messages, so one sweep can carry a mark across the image.
  int maxSweeps = 4;
  float tolerance = 0.02F;  // A cell speaks again once what it hears has moved by more than this.
  std::function<void(const Field& beliefs)> observer{};  // Called before the first sweep and after each.
};

// `evidence` holds m and `affinity` psi. Each cell's beliefs sum to one.
[[nodiscard]] Field propagate(const Field& evidence, const Affinity& affinity, const PropagationOptions& options,
                              const std::stop_token& stop = {});

}  // namespace limn
