// Many linear filters applied to many windows: a matrix product that also serves as a convolution.
#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>

#include "engine/core/numbers.h"

namespace limn {

// Outputs come in whole blocks, which are whole vectors on every instruction set.
inline constexpr int kFilterBlock = 16;

struct Filters {
  Filters() = default;
  // All zero, with `outputs` rounded up to whole blocks.
  Filters(int taps, int outputs) : weights(taps, roundUp(outputs, kFilterBlock), 0.0F), bias(1, weights.cols, 0.0F) {}

  [[nodiscard]] int outputs() const { return weights.cols; }

  cv::Mat1f weights;  // A row for each tap, a column for each output.
  cv::Mat1f bias;
  bool rectified = false;  // Negative outputs become zero.
};

// Each window is `rows` runs of consecutive floats, which together are the taps.
struct Windows {
  const float* first = nullptr;
  int count = 0;
  std::ptrdiff_t step = 0;  // Floats from one window to the next.
  int rows = 1;
  std::ptrdiff_t rowStep = 0;  // Floats from one run to the next.
};

// Writes filters.outputs() floats for each window.
void applyFilters(const Filters& filters, const Windows& windows, float* output);

}  // namespace limn
