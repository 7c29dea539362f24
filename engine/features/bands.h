#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "engine/core/numbers.h"

namespace limn {

// Cuts a plane's rows into bands that a filter passes in well under a millisecond, so that it can
// be stopped between them. Each starts at an even row, and so can be halved on its own.
inline std::vector<cv::Range> bandsOf(cv::Size size) {
  constexpr int kBandPixels = 32'000;
  const int height = roundUp(divideUp(kBandPixels, size.width), 2);
  std::vector<cv::Range> bands;
  for (int top = 0; top < size.height; top += height) {
    bands.emplace_back(top, std::min(top + height, size.height));
  }
  return bands;
}

// With `reach` more rows above and below, as far as a plane of that height has them.
inline cv::Range widened(cv::Range rows, int reach, int height) {
  return {std::max(rows.start - reach, 0), std::min(rows.end + reach, height)};
}

}  // namespace limn
