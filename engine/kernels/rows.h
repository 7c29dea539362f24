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

// Linear enlargement of `factor` times, both across and down, of pixels that are `depth` floats
// (whole blocks). `down` is how far the output row lies from `above` towards `below`.
void enlargeRow(std::span<const float> above, const float* below, float down, int depth, int factor, float* output);

// The highest score in each of kFilterBlock groups, where score i is in group i % kFilterBlock.
struct GroupWinners {
  std::array<float, kFilterBlock> scores;
  std::array<std::int32_t, kFilterBlock> indices;
};
[[nodiscard]] GroupWinners bestOfEachGroup(std::span<const float> scores);

}  // namespace limn
