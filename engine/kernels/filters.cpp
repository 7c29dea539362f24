#include "engine/kernels/filters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/filters.cpp"
#include <hwy/foreach_target.h>

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

// Keeps WindowCount x VectorCount sums in registers for the whole run over the taps.
template <int WindowCount, int VectorCount>
HWY_INLINE void applyBlock(const Filters& filters, const TallWindows& windows, int window, int column, float* output) {
  const std::ptrdiff_t outputs = filters.outputs();
  const std::ptrdiff_t step = windows.step;
  const int run = windows.run;
  Floats sums[WindowCount][VectorCount];
  for (auto& ofWindow : sums) {
    for (int v = 0; v < VectorCount; ++v) {
      ofWindow[v] = at(filters.bias[0], column + v * kLanes);
    }
  }
  const float* weights = filters.weights[0] + column;
  for (const float* row : windows.rows) {
    const float* taps = row + window * step;
    for (int tap = 0; tap < run; ++tap, weights += outputs) {
      for (int w = 0; w < WindowCount; ++w) {
        const Floats value = all(taps[w * step + tap]);
        for (int v = 0; v < VectorCount; ++v) {
          sums[w][v] = hn::MulAdd(value, at(weights, v * kLanes), sums[w][v]);
        }
      }
    }
  }
  const Floats least = all(filters.leastOutput());
  for (int w = 0; w < WindowCount; ++w) {
    for (int v = 0; v < VectorCount; ++v) {
      put(output, (window + w) * outputs + column + v * kLanes, hn::Max(sums[w][v], least));
    }
  }
}

// From `window` on: whole blocks, and then a smaller one for the rest.
template <int VectorCount, int WindowCount = kWindowsAtOnce>
void applyColumns(const Filters& filters, const TallWindows& windows, int window, int column, float* output) {
  for (; window + WindowCount <= windows.count; window += WindowCount) {
    applyBlock<WindowCount, VectorCount>(filters, windows, window, column, output);
  }
  if constexpr (WindowCount > 1) {
    if (window < windows.count) {
      applyColumns<VectorCount, WindowCount - 1>(filters, windows, window, column, output);
    }
  }
}

void convolveRow(const Filters& filters, const TallWindows& windows, float* output) {
  constexpr bool kManyRegisters = kLanes == kFilterBlock;
  for (int column = 0; column < filters.outputs();) {
    const auto left = (filters.outputs() - column) / kLanes;
    if (kManyRegisters && left % 3 == 0) {
      applyColumns<3>(filters, windows, 0, column, output);
      column += 3 * kLanes;
    } else if (left >= 2) {
      applyColumns<2>(filters, windows, 0, column, output);
      column += 2 * kLanes;
    } else {
      applyColumns<1>(filters, windows, 0, column, output);
      column += kLanes;
    }
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(convolveRow);
void convolveRow(const Filters& filters, const TallWindows& windows, float* output) {
  HWY_DYNAMIC_DISPATCH(convolveRow)(filters, windows, output);
}

void applyFilters(const Filters& filters, const Windows& windows, float* output) {
  convolveRow(filters,
              {.rows = {&windows.first, 1}, .run = filters.weights.rows, .count = windows.count, .step = windows.step},
              output);
}

}  // namespace limn
#endif
