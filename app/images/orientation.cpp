#include "app/images/orientation.h"

#include <opencv2/core.hpp>

namespace limn {

Orientation Orientation::ofTag(int tag) {
  if (tag < 1 || tag > 8) {
    return {};
  }
  const int corner = (tag - 1) % 4;
  return {.transposed = tag > 4, .mirroredAcross = corner == 1 || corner == 2, .mirroredDown = corner >= 2};
}

cv::Matx33d Orientation::toStored(cv::Size upright) const {
  const cv::Matx33d mirror(mirroredAcross ? -1 : 1, 0, mirroredAcross ? upright.width : 0,  //
                           0, mirroredDown ? -1 : 1, mirroredDown ? upright.height : 0,     //
                           0, 0, 1);
  return transposed ? cv::Matx33d(0, 1, 0, 1, 0, 0, 0, 0, 1) * mirror : mirror;
}

cv::Mat Orientation::turnedUpright(cv::Mat stored) const {
  if (transposed) {
    // cv::transpose takes at most eight floats a pixel.
    std::vector<cv::Mat> planes;
    cv::split(stored, planes);
    std::ranges::transform(planes, planes.begin(), [](const cv::Mat& plane) { return cv::Mat(plane.t()); });
    cv::merge(planes, stored);
  }
  if (mirroredAcross) {
    cv::flip(stored, stored, 1);
  }
  if (mirroredDown) {
    cv::flip(stored, stored, 0);
  }
  return stored;
}

Polyline mapped(Polyline line, const cv::Matx33d& affine) {
  for (Point& point : line) {
    point = mapped(point, affine);
  }
  return line;
}

}  // namespace limn
