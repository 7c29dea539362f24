// The filters that are not learned.
#pragma once

#include "engine/features/responses.h"

namespace limn {

// Brightness, red against green, and yellow against blue.
[[nodiscard]] cv::Mat3f opponentsOf(const cv::Mat3f& rgb);

[[nodiscard]] ClassicalResponses classicalResponsesOf(const cv::Mat3f& rgb, const std::stop_token& stop);

}  // namespace limn
