#include "engine/inference/evidence.h"

#include <opencv2/core.hpp>

#include "engine/kernels/rows.h"

namespace limn {
namespace {

constexpr float kKeptRange = 7;        // States this far below a cell's best, in nats, are dropped.
constexpr float kKeptEmptyRange = 14;  // Neighbours are most often reason enough for the empty patch.
constexpr float kImpossible = -1e9F;

// A filter for each patch, which sums the ratios under it. The empty patch is left to the caller.
Filters patchFilters(const Dictionary& dictionary) {
  Filters filters(dictionary.patches.shape().area(), dictionary.patches.size());
  filters.bias = kImpossible;
  for (int patch = 1; patch < dictionary.patches.size(); ++patch) {
    filters.bias(patch) = std::log(dictionary.weights[patch] / dictionary.weights.front());
    for (const char16_t pixel : dictionary.patches[patch]) {
      filters.weights(pixel, patch) = 1;
    }
  }
  return filters;
}

// Patches compete in fixed groups. That is nearly the same as keeping the best few, without a sort.
void keepLikeliest(std::span<const float> scores, std::vector<State>& states) {
  static_assert(kFilterBlock + 1 <= Field::kMostStates);
  const GroupWinners winners = bestOfEachGroup(scores);
  const float best = std::max(std::ranges::max(winners.scores), 0.0F);
  if (best < kKeptEmptyRange) {
    states.push_back({.patch = 0, .weight = std::exp(-best)});
  }
  for (int group = 0; group < kFilterBlock; ++group) {
    if (winners.scores[group] > best - kKeptRange) {
      states.push_back({.patch = winners.indices[group], .weight = std::exp(winners.scores[group] - best)});
    }
  }
}

}  // namespace

Field evidenceOf(const cv::Mat1f& ratios, float background, const Dictionary& dictionary, int shift) {
  const int side = dictionary.cellSize();
  Field field{.cells = {divideUp(ratios.cols + shift, side), divideUp(ratios.rows + shift, side)},
              .origin = {-shift, -shift},
              .states = {}};
  cv::Mat1f padded;
  cv::copyMakeBorder(ratios, padded, shift, field.cells.height * side - ratios.rows - shift, shift,
                     field.cells.width * side - ratios.cols - shift, cv::BORDER_REFLECT_101);

  const Filters filters = patchFilters(dictionary);
  cv::Mat1f gathered(field.cells.width, square(side));
  cv::Mat1f scores(field.cells.width, filters.outputs());
  std::vector<float> highest(padded.cols);
  std::vector<bool> isActive(field.cells.width);
  for (int top = 0; top < padded.rows; top += side) {
    std::ranges::fill(highest, background);
    for (int y = top; y < top + side; ++y) {
      std::transform(highest.begin(), highest.end(), padded[y], highest.begin(),
                     [](float a, float b) { return std::max(a, b); });
    }
    int active = 0;
    for (int column = 0, left = 0; column < field.cells.width; ++column, left += side) {
      isActive[column] = std::ranges::max(std::span(highest).subspan(left, side)) > background;
      for (int y = 0; y < side && isActive[column]; ++y) {
        std::copy_n(&padded(top + y, left), side, &gathered(active, y * side));
      }
      active += isActive[column] ? 1 : 0;
    }
    applyFilters(filters, {.first = gathered[0], .count = active, .step = gathered.cols}, scores[0]);
    for (int column = 0, next = 0; column < field.cells.width; ++column) {
      if (isActive[column]) {
        keepLikeliest({scores[next++], static_cast<size_t>(scores.cols)}, field.states);
      } else {
        field.states.push_back({.patch = 0, .weight = 1});
      }
      field.finishCell();
    }
  }
  return field;
}

}  // namespace limn
