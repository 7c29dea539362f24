// Fitting lines to the ridges of a probability plane. Lines are in the plane's coordinates, with
// vertices about a pixel apart.
#pragma once

#include <opencv2/core/mat.hpp>

#include "engine/core/geometry.h"

namespace limn {

// The mean height, 0..1, of the crest that runs within `reach` of the line. One that is that
// far away counts for `farShare` of its height.
[[nodiscard]] float crestHeightAlong(const cv::Mat1w& plane, const Polyline& line, double reach, float farShare = 1);

// The smooth course within `reach` of the line that stays highest. Where the plane is flat it is
// the line itself.
[[nodiscard]] Polyline snappedTo(const cv::Mat1w& plane, const Polyline& line, double reach);

// Moves a line that is already within a pixel of a crest onto it, and smooths it.
[[nodiscard]] Polyline refinedOn(const cv::Mat1f& plane, const Polyline& line);
[[nodiscard]] Polyline refinedOn(const cv::Mat1b& plane, const Polyline& line);

}  // namespace limn
