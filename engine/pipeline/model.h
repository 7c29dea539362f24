#pragma once

#include <memory>

#include "engine/dictionary/dictionary.h"
#include "engine/features/bank.h"
#include "engine/features/traits.h"

namespace limn {

enum class Preset { Default, Paper, Thorough };

// What the engine knows before it has seen a mark.
struct Model {
  std::shared_ptr<const Bank> bank;
  std::vector<float> kindCosts;  // For each of the bank's kinds, nats against it.
  std::vector<Filter> filters;   // The responses that the mixtures are fitted to.
  Dictionary dictionary;         // It sets the cell size.
  float sigmaSquared;            // Of the affinity between patches.
  Preset preset = Preset::Default;
};

inline constexpr int kDefaultCellSize = 6;

// `onnx` holds the bank's weights.
[[nodiscard]] Model builtInModel(std::string_view onnx, int cellSize = kDefaultCellSize);

// The paper's two filters and its cells of 20 x 20 pixels.
[[nodiscard]] Model paperModel();

// With its bank run in four turns.
[[nodiscard]] Model thorough(Model model);

}  // namespace limn
