#include "engine/features/paper_bank.h"

#include <opencv2/core.hpp>

#include "engine/features/classical.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

constexpr float kEvenOdds = 0.04F;  // A response of this share of the image's range counts as half likely.

cv::Mat1w squashed(const cv::Mat1f& magnitudes) {
  cv::Mat1w plane;
  cv::divide(magnitudes, magnitudes + kEvenOdds, plane, kCertain, CV_16U);
  return plane;
}

}  // namespace

Encoding PaperBank::encode(const LevelImage& picture, const std::stop_token& stop) const {
  const ClassicalResponses responses = classicalResponsesOf(picture.rgb, stop);
  cv::Mat1f laplacian;
  cv::transform(responses.laplacian.mul(responses.laplacian), laplacian, cv::Matx13f::ones());
  cv::sqrt(laplacian, laplacian);
  return {.detectors = {squashed(responses.gradient), squashed(laplacian)}};
}

}  // namespace limn
