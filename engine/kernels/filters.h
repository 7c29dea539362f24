// Many linear filters applied to many windows: a matrix product that also serves as a convolution.
#pragma once

#include <cstddef>
#include <limits>
#include <opencv2/core/mat.hpp>
#include <span>

#include "engine/core/numbers.h"

namespace limn {

// Outputs come in whole blocks, which are whole vectors on every instruction set.
inline constexpr int kFilterBlock = 16;
// Multiples of this many windows are the cheapest.
inline constexpr int kWindowsAtOnce = 6;

struct Filters {
  Filters() = default;
  // All zero, with `outputs` rounded up to whole blocks.
  Filters(int taps, int outputs) : weights(taps, roundUp(outputs, kFilterBlock), 0.0F), bias(1, weights.cols, 0.0F) {}

  [[nodiscard]] int outputs() const { return weights.cols; }
  [[nodiscard]] float leastOutput() const { return rectified ? 0 : std::numeric_limits<float>::lowest(); }

  cv::Mat1f weights;  // A row for each tap, a column for each output.
  cv::Mat1f bias;
  bool rectified = false;  // Negative outputs become zero.
};

// Each window's taps are consecutive floats.
struct Windows {
  const float* first = nullptr;
  int count = 0;
  std::ptrdiff_t step = 0;  // Floats from one window to the next.
};

// Writes filters.outputs() floats for each window.
void applyFilters(const Filters& filters, const Windows& windows, float* output);

// Each window's taps are `run` consecutive floats from each of several rows.
struct TallWindows {
  std::span<const float* const> rows;  // Where the first window starts in each.
  int run = 0;
  int count = 0;
  std::ptrdiff_t step = 0;
};

// The same for these.
void convolveRow(const Filters& filters, const TallWindows& windows, float* output);

}  // namespace limn
