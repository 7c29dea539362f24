// Images of labels: whole numbers, with 0 for the ground.
#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace limn {

// Calls visit(pixel) for those of the eight neighbours that lie in an image of that size.
template <typename Visit>
void forEachNeighbour(cv::Point pixel, cv::Size size, const Visit& visit) {
  for (int y = std::max(pixel.y - 1, 0); y <= std::min(pixel.y + 1, size.height - 1); ++y) {
    for (int x = std::max(pixel.x - 1, 0); x <= std::min(pixel.x + 1, size.width - 1); ++x) {
      if (cv::Point(x, y) != pixel) {
        visit(cv::Point(x, y));
      }
    }
  }
}

template <typename Visit>
void forEachPixel(cv::Size size, const Visit& visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      visit(cv::Point(x, y));
    }
  }
}

// Replaces each label by its entry in the table.
template <typename T>
[[nodiscard]] cv::Mat_<T> lookedUp(const cv::Mat1i& labels, const std::vector<T>& table) {
  cv::Mat_<T> values(labels.size());
  forEachPixel(labels.size(), [&](cv::Point pixel) { values(pixel) = table[labels(pixel)]; });
  return values;
}

// An 8-connected component of one label.
struct Component {
  int label = 0;
  std::vector<cv::Point> pixels{};
  int contacts = 0;  // Pairs of neighbouring pixels between it and other labels.

  // The diagonal of its bounds.
  [[nodiscard]] double extent() const;
};

// The ground has none.
void forEachComponent(const cv::Mat1i& labels, const std::function<void(const Component&)>& visit);

// Each pixel's label if it is known, or else that of the nearest known pixel. There must be one.
[[nodiscard]] cv::Mat1i filledFromNearest(const cv::Mat1i& labels, const cv::Mat1b& known);

}  // namespace limn
