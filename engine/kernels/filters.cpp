#include "engine/kernels/filters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/filters.cpp"
#include <hwy/foreach_target.h>
// Highway must follow foreach_target.h, which includes this file once per instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kFilterBlock> kTag;
constexpr std::ptrdiff_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

// Keeps WindowCount x VectorCount sums in registers for the whole run over the taps.
template <int WindowCount, int VectorCount>
HWY_INLINE void applyBlock(const Filters& filters, const Windows& windows, int window, int column, float* output) {
  const std::ptrdiff_t outputs = filters.outputs();
  const int run = filters.weights.rows / windows.rows;
  Vector sums[WindowCount][VectorCount];
  for (auto& ofWindow : sums) {
    for (int v = 0; v < VectorCount; ++v) {
      ofWindow[v] = hn::LoadU(kTag, filters.bias[0] + column + v * kLanes);
    }
  }
  const float* weights = filters.weights[0] + column;
  for (int row = 0; row < windows.rows; ++row) {
    const float* taps = windows.first + window * windows.step + row * windows.rowStep;
    for (int tap = 0; tap < run; ++tap, weights += outputs) {
      for (int w = 0; w < WindowCount; ++w) {
        const Vector value = hn::Set(kTag, taps[w * windows.step + tap]);
        for (int v = 0; v < VectorCount; ++v) {
          sums[w][v] = hn::MulAdd(value, hn::LoadU(kTag, weights + v * kLanes), sums[w][v]);
        }
      }
    }
  }
  const Vector least = hn::Set(kTag, filters.rectified ? 0 : hwy::LowestValue<float>());
  for (int w = 0; w < WindowCount; ++w) {
    for (int v = 0; v < VectorCount; ++v) {
      hn::StoreU(hn::Max(sums[w][v], least), kTag, output + (window + w) * outputs + column + v * kLanes);
    }
  }
}

template <int VectorCount>
void applyColumns(const Filters& filters, const Windows& windows, int column, float* output) {
  constexpr int kAtOnce = 6;
  if (windows.count < kAtOnce) {
    for (int window = 0; window < windows.count; ++window) {
      applyBlock<1, VectorCount>(filters, windows, window, column, output);
    }
    return;
  }
  for (int window = 0; window < windows.count; window += kAtOnce) {
    // The last block overlaps the one before it.
    applyBlock<kAtOnce, VectorCount>(filters, windows, std::min(window, windows.count - kAtOnce), column, output);
  }
}

void applyFilters(const Filters& filters, const Windows& windows, float* output) {
  constexpr bool kManyRegisters = kLanes == kFilterBlock;
  for (int column = 0; column < filters.outputs();) {
    const auto left = (filters.outputs() - column) / kLanes;
    if (kManyRegisters && left % 3 == 0) {
      applyColumns<3>(filters, windows, column, output);
      column += 3 * kLanes;
    } else if (left >= 2) {
      applyColumns<2>(filters, windows, column, output);
      column += 2 * kLanes;
    } else {
      applyColumns<1>(filters, windows, column, output);
      column += kLanes;
    }
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(applyFilters);
void applyFilters(const Filters& filters, const Windows& windows, float* output) {
  HWY_DYNAMIC_DISPATCH(applyFilters)(filters, windows, output);
}

}  // namespace limn
#endif
