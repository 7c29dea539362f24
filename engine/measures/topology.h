#pragma once

#include <span>

#include "engine/core/geometry.h"

namespace limn {

struct Region {
  std::vector<Polyline> rings;  // Its outline, then its holes.
  double area = 0;              // In square pixels.
};

// How curves hang together, wherever they touch or cross.
struct Topology {
  int ends = 0;  // Free ones. Where a curve leaves the image it does not end.
  int branchings = 0;
  int crossings = 0;
  std::vector<Region> regions;  // Closed by curves all round.
};

// An end this near to a curve is on it.
inline constexpr double kTouching = 0.5;

[[nodiscard]] bool isAtBorder(Point point, cv::Size image);

[[nodiscard]] Topology topologyOf(std::span<const Polyline* const> curves, cv::Size image);

// The line, run on to the image's border wherever it ends at it.
[[nodiscard]] Polyline reachingBorder(Polyline line, cv::Size image);
// All the parts that the curves divide the image into, those that its border closes included.
[[nodiscard]] std::vector<Region> partitionBy(std::span<const Polyline* const> curves, cv::Size image);

}  // namespace limn
