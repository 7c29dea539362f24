#include "engine/inference/beliefs.h"

#include <opencv2/core.hpp>

#include "engine/core/numbers.h"

namespace limn {
namespace {

cv::Point cornerOf(const Field& field, int cell, int side) {
  return field.origin + cv::Point(cell % field.cells.width, cell / field.cells.width) * side;
}

}  // namespace

float entropyOf(std::span<const State> beliefs) {
  const auto empty = std::ranges::find(beliefs, 0, &State::patch);
  return empty == beliefs.end() ? 0 : binaryEntropy(empty->weight);
}

float probabilityNear(const Field& beliefs, const Dictionary& dictionary, cv::Point pixel) {
  const int side = dictionary.cellSize();
  const cv::Point at = pixel - beliefs.origin;
  const int inCell = at.y % side * side + at.x % side;
  float probability = 0;
  for (const State& state : beliefs.of(at.y / side * beliefs.cells.width + at.x / side)) {
    probability += state.weight * static_cast<float>(dictionary.patches.distance(inCell, state.patch) <= 2);
  }
  return probability;
}

void addProbabilities(const Field& beliefs, const Dictionary& dictionary, float weight, cv::Mat1f& plane) {
  const int side = dictionary.cellSize();
  const cv::Rect bounds({}, plane.size());
  for (int cell = 0; cell < beliefs.cells.area(); ++cell) {
    for (const State& state : beliefs.of(cell)) {
      for (const char16_t index : dictionary.patches[state.patch]) {
        const cv::Point pixel = cornerOf(beliefs, cell, side) + cv::Point(index % side, index / side);
        if (bounds.contains(pixel)) {
          plane(pixel) += weight * state.weight;
        }
      }
    }
  }
}

void addEntropies(const Field& beliefs, const Dictionary& dictionary, float weight, cv::Mat1f& plane) {
  const int side = dictionary.cellSize();
  for (int cell = 0; cell < beliefs.cells.area(); ++cell) {
    if (const float entropy = entropyOf(beliefs.of(cell)); entropy > 0) {
      plane(cv::Rect(cornerOf(beliefs, cell, side), cv::Size(side, side)) & cv::Rect({}, plane.size())) +=
          weight * entropy;
    }
  }
}

}  // namespace limn
