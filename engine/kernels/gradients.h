// The loops of training that are no matrix products. Counts and depths are whole blocks.
#pragma once

#include <span>

namespace limn {

// sums[i] += weight * values[i]
void addScaled(std::span<const float> values, float weight, float* sums);

// Through a rectifier: zero where its output was.
void gateBy(std::span<const float> outputs, float* gradients);

// sums[c] += channel c of every pixel
void addChannelSums(std::span<const float> pixels, std::span<float> sums);

// The transpose of enlarging a row bilinearly: each of its `width` pixels gathers what it gave to `factor` times as
// many.
void gatherRow(const float* enlarged, int width, int depth, int factor, float* row);

struct AdamStep {
  float rate;
  float meanDecay;
  float squareDecay;
};

// Updates the running means of the gradients and of their squares, and moves the weights.
void takeAdamStep(const AdamStep& step, std::span<const float> gradients, float* means, float* squares, float* weights);

}  // namespace limn
