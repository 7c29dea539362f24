#include "engine/kernels/gradients.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/gradients.cpp"
#include <hwy/foreach_target.h>

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

void addScaled(std::span<const float> values, float weight, float* sums) {
  for (int i = 0; i < countOf(values); i += kLanes) {
    put(sums, i, hn::MulAdd(at(values.data(), i), all(weight), at(sums, i)));
  }
}

void gateBy(std::span<const float> outputs, float* gradients) {
  for (int i = 0; i < countOf(outputs); i += kLanes) {
    put(gradients, i, hn::IfThenElseZero(at(outputs.data(), i) > all(0), at(gradients, i)));
  }
}

void addChannelSums(std::span<const float> pixels, std::span<float> sums) {
  for (int channel = 0; channel < countOf(sums); channel += kLanes) {
    Floats sum = at(sums.data(), channel);
    for (int i = channel; i < countOf(pixels); i += countOf(sums)) {
      sum += at(pixels.data(), i);
    }
    put(sums.data(), channel, sum);
  }
}

void gatherRow(const float* enlarged, int width, int depth, int factor, float* row) {
  const float partWidth = 1 / static_cast<float>(factor);
  for (int channel = 0; channel < depth; channel += kLanes) {
    Floats before = all(0);
    Floats here = all(0);
    std::ptrdiff_t i = channel;
    for (int x = 0; x < width; ++x) {
      Floats toBefore = all(0);
      Floats toAfter = all(0);
      for (int part = 0; part < factor; ++part, i += depth) {
        const float offset = (static_cast<float>(part) + 0.5F) * partWidth - 0.5F;
        const Floats value = at(enlarged, i);
        here = hn::MulAdd(value, all(1 - std::abs(offset)), here);
        toBefore = hn::MulAdd(value, all(std::max(-offset, 0.0F)), toBefore);
        toAfter = hn::MulAdd(value, all(std::max(offset, 0.0F)), toAfter);
      }
      // The outermost pixels stood in for their missing neighbours.
      if (x > 0) {
        put(row, (x - 1) * depth + channel, before + toBefore);
      }
      before = x > 0 ? here : here + toBefore;
      here = toAfter;
    }
    put(row, (width - 1) * depth + channel, before + here);
  }
}

void takeAdamStep(const AdamStep& step, std::span<const float> gradients, float* means, float* squares,
                  float* weights) {
  // Also keeps the means of a dead unit from becoming subnormal, which is slow.
  const Floats tiny = all(1e-12F);
  for (int i = 0; i < countOf(gradients); i += kLanes) {
    const Floats gradient = at(gradients.data(), i) + tiny;
    const Floats mean = hn::MulAdd(at(means, i) - gradient, all(step.meanDecay), gradient);
    const Floats square = hn::MulAdd(at(squares, i) - gradient * gradient, all(step.squareDecay), gradient * gradient);
    put(means, i, mean);
    put(squares, i, square);
    put(weights, i, at(weights, i) - all(step.rate) * mean / (hn::Sqrt(square) + all(1e-8F)));
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(addScaled);
void addScaled(std::span<const float> values, float weight, float* sums) {
  HWY_DYNAMIC_DISPATCH(addScaled)(values, weight, sums);
}

HWY_EXPORT(gateBy);
void gateBy(std::span<const float> outputs, float* gradients) { HWY_DYNAMIC_DISPATCH(gateBy)(outputs, gradients); }

HWY_EXPORT(addChannelSums);
void addChannelSums(std::span<const float> pixels, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(addChannelSums)(pixels, sums);
}

HWY_EXPORT(gatherRow);
void gatherRow(const float* enlarged, int width, int depth, int factor, float* row) {
  HWY_DYNAMIC_DISPATCH(gatherRow)(enlarged, width, depth, factor, row);
}

HWY_EXPORT(takeAdamStep);
void takeAdamStep(const AdamStep& step, std::span<const float> gradients, float* means, float* squares,
                  float* weights) {
  HWY_DYNAMIC_DISPATCH(takeAdamStep)(step, gradients, means, squares, weights);
}

}  // namespace limn
#endif
