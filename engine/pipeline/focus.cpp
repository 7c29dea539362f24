#include "engine/pipeline/focus.h"

#include <numeric>

#include "engine/core/plane.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

constexpr float kCoarserPrior = 0.7F;  // Nats against each level.
constexpr float kFinerPrior = 3;
constexpr float kFinerSlack = 0.7F;
constexpr float kEdgeFloor = 0.03F;
constexpr float kNotEdgeFloor = 0.2F;
constexpr float kSharpness = 4;
constexpr float kNotEdgePower = 0.5F;
constexpr float kNotEdgeHalf = 2;
constexpr float kExtentPower = 0.2F;
constexpr float kTemper = 0.25F;
constexpr float kLeastWeight = 0.05F;
constexpr float kLevelShare = 0.2F;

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

// The level that the finer of the marked edges call for.
float naturalLevelOf(std::span<const Witness> witnesses) {
  std::vector<float> levels;
  for (const Witness& witness : witnesses) {
    if (witness.isEdge) {
      levels.push_back(std::min(witness.reading->naturalLevel, kBankLevels - 1.0F));
    }
  }
  return quantile(levels, 0.2);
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
  const float natural = naturalLevelOf(witnesses);
  const float notEdgePower = kNotEdgePower * notEdge.worth / (notEdge.worth + kNotEdgeHalf);
  std::vector<float> scores(detectors.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    const float fit = std::log(kEdgeFloor + edge.heights[i]) -
                      notEdgePower * std::log(kNotEdgeFloor + notEdge.heights[i]) -
                      kExtentPower * std::log(scene.extents()[i] + 500);
    const auto level = static_cast<float>(detectors[i].level);
    scores[i] = kSharpness * std::pow(edge.worth, kTemper) * fit - kCoarserPrior * level -
                model.kindCosts[detectors[i].kind] -
                kFinerPrior * square(std::max(natural - kFinerSlack - level, 0.0F));
  }
  Focus focus;
  const float best = std::ranges::max(scores);
  for (const float score : scores) {
    focus.weights.push_back(std::exp(score - best));
  }
  normalise(focus.weights);
  float finer = 0;
  for (size_t i = 0; finer < kLevelShare; ++i) {
    finer += focus.weights[i];
    focus.level = detectors[i].level;
  }
  for (size_t i = 0; i < scores.size(); ++i) {
    focus.weights[i] *= static_cast<float>(detectors[i].level >= focus.level);
  }
  const float least = kLeastWeight * std::ranges::max(focus.weights);
  std::ranges::replace_if(
      focus.weights, [least](float weight) { return weight < least; }, 0);
  normalise(focus.weights);
  return focus;
}

}  // namespace limn
