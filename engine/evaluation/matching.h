#pragma once

#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

namespace limn {

// Which pixels have a partner.
struct Matching {
  std::vector<bool> found;
  std::vector<bool> truth;
};

// As many one-to-one pairs as possible, none longer than `tolerance`, with the shortest total
// distance among those. Only `found` is chosen by distance: `truth` is that of some largest
// matching, since recall only counts it. Memory grows with the lists, not with the image.
[[nodiscard]] Matching match(std::span<const cv::Point> found, std::span<const cv::Point> truth, double tolerance);

}  // namespace limn
