#pragma once

#include "engine/features/bank.h"

namespace limn {

// The paper's two filters in place of the learned ones: the gradient magnitude, and that of the
// Laplacian of Gaussian with sigma = 1.
class PaperBank final : public Bank {
 public:
  [[nodiscard]] std::vector<std::string> kinds() const override { return {"gradient", "laplacian"}; }
  [[nodiscard]] Encoding encode(const LevelImage& picture, const std::stop_token& stop) const override;
};

}  // namespace limn
