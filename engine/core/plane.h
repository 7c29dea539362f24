#pragma once

#include <algorithm>
#include <opencv2/core/mat.hpp>

#include "engine/core/geometry.h"

namespace limn {

// Bilinear; past the border the outermost pixels go on.
template <typename T>
[[nodiscard]] auto valueAt(const cv::Mat_<T>& plane, Point point) {
  const auto x = static_cast<float>(std::clamp(point.x - 0.5, 0.0, plane.cols - 1.0));
  const auto y = static_cast<float>(std::clamp(point.y - 0.5, 0.0, plane.rows - 1.0));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, plane.cols - 1);
  const float dx = x - static_cast<float>(left);
  const float dy = y - static_cast<float>(top);
  const T* above = plane[top];
  const T* below = plane[std::min(top + 1, plane.rows - 1)];
  return (above[left] * (1 - dx) + above[right] * dx) * (1 - dy) + (below[left] * (1 - dx) + below[right] * dx) * dy;
}

// Means of 2 x 2 pixels, so that coordinates halve exactly. An odd side is rounded up.
[[nodiscard]] cv::Mat halved(const cv::Mat& plane);

// The inverse in geometry: bilinear, and cropped to `size`.
[[nodiscard]] cv::Mat doubled(const cv::Mat& plane, cv::Size size);

// Replaces each pixel that has a non-finite channel by a smooth continuation of its surroundings,
// so that filters neither spread it nor see an edge. Returns their mask, empty if there are none.
cv::Mat1b fillNoData(cv::Mat& floats);

}  // namespace limn
