#include "engine/core/plane.h"

#include <opencv2/imgproc.hpp>

namespace limn {
namespace {

void fillFromCoarser(cv::Mat& floats, const cv::Mat1b& missing) {
  floats.setTo(0, missing);
  if (floats.total() == 1 || cv::countNonZero(missing) == 0) {
    return;
  }
  cv::Mat1f present;
  cv::Mat(~missing).convertTo(present, CV_32F, 1.0 / 255);
  const cv::Mat1f share = halved(present);
  cv::Mat shares;
  cv::merge(std::vector<cv::Mat>(floats.channels(), cv::max(share, 0.25F)), shares);
  cv::Mat coarser = halved(floats) / shares;
  fillFromCoarser(coarser, share == 0);
  doubled(coarser, floats.size()).copyTo(floats, missing);
}

}  // namespace

cv::Mat halved(const cv::Mat& plane) {
  cv::Mat even = plane;
  if (plane.rows % 2 != 0 || plane.cols % 2 != 0) {
    cv::copyMakeBorder(plane, even, 0, plane.rows % 2, 0, plane.cols % 2, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  }
  cv::Mat result;
  cv::resize(even, result, even.size() / 2, 0, 0, cv::INTER_AREA);
  return result;
}

cv::Mat doubled(const cv::Mat& plane, cv::Size size) {
  cv::Mat result;
  cv::resize(plane, result, plane.size() * 2, 0, 0, cv::INTER_LINEAR);
  return result(cv::Rect({}, size));
}

cv::Mat1b fillNoData(cv::Mat& floats) {
  if (cv::checkRange(floats)) {
    return {};
  }
  cv::Mat1b missing(floats.size());
  const int channels = floats.channels();
  for (int y = 0; y < floats.rows; ++y) {
    for (int x = 0; x < floats.cols; ++x) {
      const auto* pixel = floats.ptr<float>(y, x);
      missing(y, x) = std::all_of(pixel, pixel + channels, [](float value) { return std::isfinite(value); }) ? 0 : 255;
    }
  }
  fillFromCoarser(floats, missing);
  return missing;
}

}  // namespace limn
