#include "engine/core/tiles.h"

#include "engine/core/numbers.h"

namespace limn {

std::vector<cv::Rect> sampleWindows(cv::Size image, int side) {
  if (image.width <= side && image.height <= side) {
    return {cv::Rect({}, image)};
  }
  constexpr int kAcross = 3;
  constexpr int kWindowSide = 320;
  const cv::Size part(divideUp(image.width, kAcross), divideUp(image.height, kAcross));
  const cv::Size size(std::min(kWindowSide, part.width), std::min(kWindowSide, part.height));
  std::vector<cv::Rect> windows;
  for (int y = 0; y < image.height; y += part.height) {
    for (int x = 0; x < image.width; x += part.width) {
      const cv::Point corner(std::min(x + (part.width - size.width) / 2, image.width - size.width),
                             std::min(y + (part.height - size.height) / 2, image.height - size.height));
      windows.emplace_back(corner, size);
    }
  }
  return windows;
}

}  // namespace limn
