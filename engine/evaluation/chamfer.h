#pragma once

#include <opencv2/core/mat.hpp>

namespace limn {

// The mean, over the non-zero pixels of both masks, of the Euclidean distance to the other mask's nearest.
// It is 0 if both are empty, and the image's diagonal if just one is. Throws Error if the sizes differ.
[[nodiscard]] double chamferDistance(const cv::Mat1b& a, const cv::Mat1b& b);

}  // namespace limn
