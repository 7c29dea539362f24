#include "engine/features/turning_bank.h"

#include <opencv2/core.hpp>

namespace limn {

std::vector<cv::Mat1w> TurningBank::respond(const cv::Mat3f& image, const std::stop_token& stop) const {
  std::vector<cv::Mat1w> means = bank_->respond(image, stop);
  for (int turns = 2; const auto& [there, back] : {std::pair(cv::ROTATE_90_CLOCKWISE, cv::ROTATE_90_COUNTERCLOCKWISE),
                                                   {cv::ROTATE_180, cv::ROTATE_180},
                                                   {cv::ROTATE_90_COUNTERCLOCKWISE, cv::ROTATE_90_CLOCKWISE}}) {
    cv::Mat turned;
    cv::rotate(image, turned, there);
    const std::vector<cv::Mat1w> planes = bank_->respond(turned, stop);
    const double share = 1.0 / turns++;
    for (size_t kind = 0; kind < means.size(); ++kind) {
      cv::Mat upright;
      cv::rotate(planes[kind], upright, back);
      cv::addWeighted(means[kind], 1 - share, upright, share, 0, means[kind]);
    }
  }
  return means;
}

}  // namespace limn
