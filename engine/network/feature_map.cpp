#include "engine/network/feature_map.h"

#include <algorithm>

namespace limn {

FeatureMap::FeatureMap(Shape shape)
    : shape_(shape), zeros_(1, (shape.size.width + 2) * shape.depth, 0.0F), rows_(shape.size.height + 2) {
  rows_.front() = rows_.back() = zeros_[0] + shape.depth;
}

void FeatureMap::growTo(int end) {
  cv::Mat1f& strip = strips_.emplace_back(Strip{.end = end, .floats = cv::Mat1f(end - end_, zeros_.cols)}).floats;
  for (int y = 0; y < strip.rows; ++y) {
    float* first = std::fill_n(strip[y], shape_.depth, 0.0F);
    std::fill_n(first + shape_.size.width * shape_.depth, shape_.depth, 0.0F);
    rows_[++end_] = first;
  }
}

void FeatureMap::releaseAbove(int y) {
  while (!strips_.empty() && strips_.front().end <= y) {
    strips_.pop_front();
  }
}

}  // namespace limn
