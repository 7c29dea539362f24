#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace limn {

struct Tile {
  cv::Rect core;    // Cores cover the image without overlap.
  cv::Rect window;  // The core and its halo: what is read to compute the core.
};

[[nodiscard]] inline cv::Rect grown(const cv::Rect& box, int margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

// Where image-wide statistics are taken: all of an image that fits in `side`, or else a few
// windows spread over it.
[[nodiscard]] std::vector<cv::Rect> sampleWindows(cv::Size image, int side);

}  // namespace limn
