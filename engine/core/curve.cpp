#include "engine/core/curve.h"

namespace limn {

cv::Mat1b maskOf(std::span<const Curve> curves, cv::Size size) {
  cv::Mat1b mask(size, 0);
  for (const Curve& curve : curves) {
    for (const Polyline& stretch : clipped(curve.points, cv::Rect2d({}, cv::Size2d(size)))) {
      for (const cv::Point pixel : pixelsUnder(stretch, size)) {
        mask(pixel) = 255;
      }
    }
  }
  return mask;
}

}  // namespace limn
