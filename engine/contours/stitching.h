#pragma once

#include "engine/contours/linking.h"

namespace limn {

struct TileContours {
  cv::Rect core;
  std::vector<Contour> contours;  // In image coordinates. They may run on into the halo.
};

// Cuts each tile's contours to its core, and joins those that meet, within `reach`, on a border
// between two cores.
[[nodiscard]] std::vector<Contour> stitched(std::span<const TileContours> tiles, cv::Size image, double reach);

}  // namespace limn
