#include "engine/pipeline/focus.h"

#include <numeric>

#include "engine/core/plane.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

// A detector's fit is  height under the edges / (height under the not-edges ^ a * length found ^ b),
// and its weight is that to a power that grows with the marks.
constexpr float kEdgeFloor = 0.03F;
constexpr float kNotEdgeFloor = 0.2F;
constexpr float kNotEdgePower = 0.5F;  // a, for many marks.
constexpr float kNotEdgeHalf = 2;      // This many give half of it.
constexpr float kExtentPower = 0.2F;   // b
constexpr float kSharpness = 3;
constexpr float kTemper = 0.25F;

constexpr float kCoarserPrior = 0.6F;  // Nats against each level.
constexpr float kLevelPower = 0.7F;    // How much of its fit a level keeps.
constexpr float kFinerSlack = 0.7F;    // The working level is at least this much finer than the marks' natural one.
constexpr float kLeastFineShare = 0.2F;
constexpr float kLeastWeight = 0.05F;  // Beside the heaviest. Lighter detectors are not worth their time.

void normalise(std::vector<float>& weights) {
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) {
    weight /= total;
  }
}

struct MeanHeights {
  std::vector<float> heights;  // Of each detector.
  float worth = 0;             // Of all the marks.
};

MeanHeights meanHeightsOf(std::span<const Witness> witnesses, bool isEdge) {
  MeanHeights mean{.heights = std::vector<float>(witnesses.front().reading->heights.size())};
  for (const Witness& witness : witnesses) {
    if (witness.isEdge == isEdge) {
      mean.worth += witness.worth;
      for (size_t i = 0; i < mean.heights.size(); ++i) {
        mean.heights[i] += (witness.reading->heights[i] - mean.heights[i]) * witness.worth / mean.worth;
      }
    }
  }
  return mean;
}

// The level that the finest of the marked edges calls for.
float naturalLevelOf(std::span<const Witness> witnesses) {
  float level = kBankLevels;
  for (const Witness& witness : witnesses) {
    level = witness.isEdge ? std::min(level, witness.reading->naturalLevel) : level;
  }
  return level;
}

}  // namespace

float Focus::strengthOf(const Reading& reading) const {
  return std::inner_product(weights.begin(), weights.end(), reading.heights.begin(), 0.0F);
}

cv::Mat1f Focus::responseOf(const Responses& responses) const {
  cv::Mat1f sum;
  for (int at = kBankLevels - 1; at >= level; --at) {
    if (!sum.empty()) {
      sum = doubled(sum, responses.sizeAt(at));
    }
    for (size_t i = 0; i < weights.size(); ++i) {
      if (responses.detectors[i].level != at || weights[i] == 0) {
        continue;
      }
      if (sum.empty()) {
        sum = cv::Mat1f::zeros(responses.sizeAt(at));
      }
      for (int y = 0; y < sum.rows; ++y) {
        addWeighted({responses.planes[i][y], static_cast<size_t>(sum.cols)}, weights[i] / kCertain, sum[y]);
      }
    }
  }
  return sum;
}

Focus focusOn(std::span<const Witness> witnesses, const Scene& scene, const Model& model) {
  const std::vector<Detector>& detectors = scene.detectors();
  const MeanHeights edge = meanHeightsOf(witnesses, true);
  const MeanHeights notEdge = meanHeightsOf(witnesses, false);
  const float notEdgePower = kNotEdgePower * notEdge.worth / (notEdge.worth + kNotEdgeHalf);
  const float sharpness = kSharpness * std::pow(edge.worth, kTemper);
  Focus focus{.weights = {}, .level = std::max(cvFloor(naturalLevelOf(witnesses) - kFinerSlack), 0)};
  std::array<float, kBankLevels> ofLevels{};
  for (size_t i = 0; i < detectors.size(); ++i) {
    const float fit = std::log(kEdgeFloor + edge.heights[i]) -
                      notEdgePower * std::log(kNotEdgeFloor + notEdge.heights[i]) -
                      kExtentPower * std::log(scene.extents()[i] / 1000 + 0.5F);
    ofLevels.at(detectors[i].level) +=
        focus.weights.emplace_back(std::exp(std::min(sharpness, 10.0F) * fit - model.kindCosts[detectors[i].kind]));
  }
  // Within a level the kinds compete in full. The levels themselves are all kept in play, since
  // together they do better than the one that happens to fit a few strokes.
  for (size_t i = 0; i < detectors.size(); ++i) {
    const int level = detectors[i].level;
    focus.weights[i] *= level < focus.level ? 0
                                            : std::pow(ofLevels.at(level), kLevelPower - 1) *
                                                  std::exp(-kCoarserPrior * static_cast<float>(level));
  }
  return focusWith(std::move(focus.weights));
}

Focus focusWith(std::vector<float> weights) {
  const int kinds = countOf(weights) / kBankLevels;
  normalise(weights);
  // At the size of a level that adds little, the other levels' ridges are too broad.
  int level = 0;
  float finer = 0;
  for (int i = 0; finer < kLeastFineShare; ++i) {
    finer += weights[i];
    level = i / kinds;
  }
  std::fill_n(weights.begin(), level * kinds, 0.0F);
  const float least = kLeastWeight * std::ranges::max(weights);
  std::ranges::replace_if(
      weights, [least](float weight) { return weight < least; }, 0);
  normalise(weights);
  return {.weights = std::move(weights), .level = level};
}

Focus blend(const Focus& first, const Focus& second, float share) {
  std::vector<float> weights(first.weights.size());
  std::ranges::transform(first.weights, second.weights, weights.begin(),
                         [share](float a, float b) { return std::lerp(a, b, share); });
  return focusWith(std::move(weights));
}

}  // namespace limn
