// A simulated annotator, who looks at the curves beside the truth and draws along the worst error.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "engine/core/mark.h"

namespace limn {

// Both masks are of thin lines. If more is missed than false, this is an edge mark in the middle of the longest
// missed stretch; otherwise a not-edge mark on the longest false one. Empty if there is no error.
[[nodiscard]] std::optional<Mark> correctionOf(const cv::Mat1b& found, const cv::Mat1b& truth, double tolerance,
                                               int longest);

// As a hand would draw it: off by about that many pixels, smoothly.
[[nodiscard]] Mark shaken(Mark mark, double shake, cv::Size image, cv::RNG& random);

}  // namespace limn
