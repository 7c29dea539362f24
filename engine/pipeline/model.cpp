#include "engine/pipeline/model.h"

namespace limn {
namespace {

constexpr float kSigmaSquaredPerPixel = 0.2F;

}  // namespace

Model builtInModel(std::string_view onnx, int cellSize) {
  std::vector<Filter> filters(kFilters.size());
  std::ranges::transform(kFilters, filters.begin(), &FilterInfo::filter);
  return {.bank = std::make_shared<Bank>(readOnnx(onnx)),
          .filters = filters,
          .dictionary = builtInDictionary(cellSize),
          .sigmaSquared = kSigmaSquaredPerPixel * static_cast<float>(cellSize)};
}

}  // namespace limn
