#include "engine/pipeline/model.h"

#include "engine/features/paper_bank.h"
#include "engine/features/turning_bank.h"

namespace limn {
namespace {

// Walls are steps and lines alike, so a stroke that fits a plainer kind as well means that one.
constexpr float kWallCost = 0.7F;
// People disagree about objects, so that kind's probabilities are lower than it deserves.
constexpr float kObjectCost = -0.4F;
constexpr float kSigmaSquaredPerPixel = 0.2F;

}  // namespace

Model builtInModel(std::string_view onnx, int cellSize) {
  std::vector<Filter> filters(kFilters.size());
  std::ranges::transform(kFilters, filters.begin(), &FilterInfo::filter);
  const auto bank = std::make_shared<LearnedBank>(readOnnx(onnx));
  std::vector<float> kindCosts;
  for (const std::string& kind : bank->kinds()) {
    kindCosts.push_back(kind == "wall" ? kWallCost : kind == "object" ? kObjectCost : 0);
  }
  return {.bank = bank,
          .kindCosts = kindCosts,
          .filters = filters,
          .dictionary = builtInDictionary(cellSize),
          .sigmaSquared = kSigmaSquaredPerPixel * static_cast<float>(cellSize)};
}

Model paperModel() {
  constexpr int kCellSize = 20;
  return {.bank = std::make_shared<PaperBank>(),
          .kindCosts = {0, 0},
          .filters = {Filter::Laplacian, Filter::Gradient},
          .dictionary = builtInDictionary(kCellSize),
          .sigmaSquared = kSigmaSquaredPerPixel * kCellSize,
          .preset = Preset::Paper};
}

Model thorough(Model model) {
  model.bank = std::make_shared<TurningBank>(model.bank);
  model.preset = Preset::Thorough;
  return model;
}

}  // namespace limn
