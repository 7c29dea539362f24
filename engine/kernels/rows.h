// Loops over long rows of numbers.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/kernels/filters.h"

namespace limn {

// Probabilities are stored in 16 bits, with this for 1.
inline constexpr float kCertain = 65535;

// The logistic function of whole blocks of logits.
void toProbabilities(std::span<const float> logits, std::uint16_t* probabilities);

// sums[i] += weight * values[i]
void addWeighted(std::span<const std::uint16_t> values, float weight, float* sums);

// The mean of some columns of some rows, whose pixels are `depth` floats (whole blocks).
void averageBox(std::span<const float* const> rows, cv::Range columns, int depth, float* mean);

// One row of a bilinear enlargement, between two rows of the source.
struct EnlargedRow {
  const float* above;
  const float* below;
  float down;  // How far it lies from `above` towards `below`.
  int width;   // Of the source, in pixels,
  int depth;   // which are this many floats (whole blocks).
  int factor;
};

enum class Merge { Add, Divide };

// output = fine + coarse, or fine / coarse
void mergeEnlarged(const EnlargedRow& coarse, Merge merge, const float* fine, float* output);

// The highest score in each of kFilterBlock groups, where score i is in group i % kFilterBlock.
struct GroupWinners {
  std::array<float, kFilterBlock> scores;
  std::array<std::int32_t, kFilterBlock> indices;
};
[[nodiscard]] GroupWinners bestOfEachGroup(std::span<const float> scores);

}  // namespace limn
