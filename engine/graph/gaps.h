// Links that a ridge graph lacks, for propagation to keep or drop like any other.
#pragma once

#include "engine/graph/ridge_graph.h"

namespace limn {

// In pixels. A ridge this near to the frame is an artefact of it, unless it leads there.
inline constexpr double kFrameMargin = 3;

[[nodiscard]] bool isOnFrame(Point point, cv::Size image);
// Whether both points are near the same side.
[[nodiscard]] bool runsAlongFrame(Point first, Point second, cv::Size image);

// Adds a straight link from the free end of each `promising` link to the best node ahead of it, or to the frame; and
// from each node near the frame onto it.
void addGaps(RidgeGraph& graph, const std::vector<bool>& promising, cv::Size image);

}  // namespace limn
