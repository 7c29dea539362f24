#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

namespace limn {

// Finds the listed pixels within a fixed reach of a place. No pairs are stored, because in a large
// image each pixel has hundreds of neighbours.
class Neighbours {
 public:
  Neighbours(std::span<const cv::Point> pixels, double reach);

  // Calls visit(index in the list, squared distance) on each.
  template <typename Visit>
  void forEach(cv::Point place, const Visit& visit) const {
    const cv::Point centre = cellAt(place);
    const int left = std::clamp(centre.x - 1, 0, cells_.width);
    const int right = std::clamp(centre.x + 2, 0, cells_.width);
    for (int row = std::max(centre.y - 1, 0); row < std::min(centre.y + 2, cells_.height); ++row) {
      const int end = starts_[row * cells_.width + right];
      for (int i = starts_[row * cells_.width + left]; i < end; ++i) {
        const cv::Point step = entries_[i].pixel - place;
        if (const double squared = step.ddot(step); squared <= squaredReach_) {
          visit(entries_[i].index, squared);
        }
      }
    }
  }

 private:
  struct Entry {
    cv::Point pixel;
    int index = 0;
  };

  // Places before the origin round towards it, which only widens the search.
  [[nodiscard]] cv::Point cellAt(cv::Point place) const {
    return {(place.x - origin_.x) / side_, (place.y - origin_.y) / side_};
  }

  double squaredReach_;
  cv::Point origin_;
  int side_ = 1;  // Of a cell. It spans the reach, so three rows of three cells hold all neighbours.
  cv::Size cells_;
  std::vector<Entry> entries_;  // Cell after cell, in raster order.
  std::vector<int> starts_;     // Of each cell's entries, and then their end.
};

}  // namespace limn
