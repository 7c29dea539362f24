// The filters that are not learned.
#pragma once

#include "engine/features/responses.h"

namespace limn {

// At one level, all at a Gaussian scale of one of its pixels. Colours are those of opponentsOf.
struct ClassicalResponses {
  cv::Mat3f colour;
  cv::Mat3f laplacian;
  cv::Mat1f gradient;  // Magnitude, over all three.
  Point origin{};      // Of these planes in their level.
};

// Brightness, red against green, and yellow against blue.
[[nodiscard]] cv::Mat3f opponentsOf(const cv::Mat3f& rgb);

[[nodiscard]] ClassicalResponses classicalResponsesOf(const cv::Mat3f& rgb, const std::stop_token& stop = {});

// For `count` levels from `level` on, around a box in that level's coordinates.
[[nodiscard]] std::vector<ClassicalResponses> classicalAround(const Responses& responses, int level, int count,
                                                              const cv::Rect2d& box);

}  // namespace limn
