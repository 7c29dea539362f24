#include "engine/pipeline/focus.h"

#include <numeric>

#include "engine/core/plane.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

constexpr float kOrdinaryLength = 50;
constexpr float kCoarserPrior = 1.0F;  // Nats against each level.
constexpr float kEdgeFloor = 0.1F;
constexpr float kNotEdgeFloor = 0.3F;
constexpr float kEdgePower = 2;
constexpr float kNotEdgePower = 1;
constexpr float kExtentPower = 0.3F;
constexpr float kTemper = 0.5F;
constexpr float kLeastWeight = 0.05F;
constexpr float kLevelShare = 0.2F;

void normalise(std::vector<float>& weights) {
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) {
    weight /= total;
  }
}

}  // namespace

float worthOf(const Reading& reading) { return std::min(std::sqrt(static_cast<float>(reading.length) / kOrdinaryLength), 2.0F); }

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

Focus focusOn(std::span<const Reading* const> readings, const Scene& scene) {
  const std::vector<Detector>& detectors = scene.detectors();
  float worth = 0;
  for (const Reading* reading : readings) {
    worth += worthOf(*reading);
  }
  std::vector<float> scores(detectors.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    for (const Reading* reading : readings) {
      const float height = reading->heights[i];
      scores[i] += worthOf(*reading) *
                   (reading->kind == MarkKind::Edge
                        ? kEdgePower * (std::log(kEdgeFloor + height) - kExtentPower * std::log(scene.extents()[i] + 500))
                        : kNotEdgePower * std::log(kNotEdgeFloor + 1 - height));
    }
    scores[i] = scores[i] / std::pow(worth, kTemper) - kCoarserPrior * static_cast<float>(detectors[i].level);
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
  std::ranges::replace_if(focus.weights, [least](float weight) { return weight < least; }, 0);
  normalise(focus.weights);
  return focus;
}

}  // namespace limn
