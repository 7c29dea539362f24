#pragma once

#include "engine/graph/linking.h"

namespace limn {

// Propagation would rather bridge a gap than leave an end loose. Where a line that is otherwise plain to see crosses
// blank ground only to end on another or on the frame, this takes its end back to where it fades. An end that goes on
// from a `given` line stays.
void retractBlankEnds(std::span<Contour> lines, std::span<const Polyline> given, const cv::Mat3f& rgb);

}  // namespace limn
