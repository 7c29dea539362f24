#include "engine/kernels/filters.h"

#include <opencv2/core/utility.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/filters.cpp"
#include <hwy/foreach_target.h>

#include "engine/kernels/bfloat16-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

// output(w, c) = max(start(w, c) + sum over taps t of window w's tap t * matrix(t, c), least)
struct Product {
  TallWindows windows;
  std::ptrdiff_t tapStep = 1;  // From one tap of a row to the next.
  const float* matrix = nullptr;
  int columns = 0;
  const float* start = nullptr;
  std::ptrdiff_t startStep = 0;  // From one window's to the next.
  float least = std::numeric_limits<float>::lowest();
  float* output = nullptr;
  bool isInPairs = false;  // Each tap and each entry of the matrix holds two bfloat16, whose products are added.
};

// Keeps WindowCount x VectorCount sums in registers for the whole run over the taps.
template <bool InPairs, int WindowCount, int VectorCount>
HWY_INLINE void multiplyBlock(const Product& product, int window, int column) {
  const std::ptrdiff_t columns = product.columns;
  const std::ptrdiff_t step = product.windows.step;
  const std::ptrdiff_t tapStep = product.tapStep;
  const int run = product.windows.run;
  Floats sums[WindowCount][VectorCount];
  for (int w = 0; w < WindowCount; ++w) {
    for (int v = 0; v < VectorCount; ++v) {
      sums[w][v] = at(product.start, (window + w) * product.startStep + column + v * kLanes);
    }
  }
  const float* matrix = product.matrix + column;
  for (const float* row : product.windows.rows) {
    const float* taps = row + window * step;
    for (int tap = 0; tap < run; ++tap, matrix += columns) {
      for (int w = 0; w < WindowCount; ++w) {
        const Floats value = all(taps[w * step + tap * tapStep]);
        for (int v = 0; v < VectorCount; ++v) {
          sums[w][v] = multiplyAdd<InPairs>(value, at(matrix, v * kLanes), sums[w][v]);
        }
      }
    }
  }
  const Floats least = all(product.least);
  float* output = product.output + window * columns + column;
  for (int w = 0; w < WindowCount; ++w) {
    for (int v = 0; v < VectorCount; ++v) {
      put(output, w * columns + v * kLanes, hn::Max(sums[w][v], least));
    }
  }
}

// From `window` on: whole blocks, and then a smaller one for the rest. Pairs take longer, so more must be under way.
template <bool InPairs, int VectorCount, int WindowCount = InPairs ? 8 : kWindowsAtOnce>
void multiplyColumns(const Product& product, int window, int column) {
  for (; window + WindowCount <= product.windows.count; window += WindowCount) {
    multiplyBlock<InPairs, WindowCount, VectorCount>(product, window, column);
  }
  if constexpr (WindowCount > 1) {
    if (window < product.windows.count) {
      multiplyColumns<InPairs, VectorCount, WindowCount - 1>(product, window, column);
    }
  }
}

template <bool InPairs>
void multiplyAs(const Product& product) {
  constexpr int kMostVectors = kLanes == kFilterBlock ? 3 : 2;  // As the registers allow.
  for (int column = 0; column < product.columns;) {
    const auto left = (product.columns - column) / kLanes;
    if (left % kMostVectors == 0) {
      multiplyColumns<InPairs, kMostVectors>(product, 0, column);
      column += kMostVectors * kLanes;
    } else if (left >= 2) {
      multiplyColumns<InPairs, 2>(product, 0, column);
      column += 2 * kLanes;
    } else {
      multiplyColumns<InPairs, 1>(product, 0, column);
      column += kLanes;
    }
  }
}

void multiply(const Product& product) {
  if constexpr (kMayHavePairs) {
    if (product.isInPairs) {
      multiplyAs<true>(product);
      return;
    }
  }
  multiplyAs<false>(product);
}

void pairWeights(const cv::Mat1f& weights, cv::Mat1f& pairs) {
  pairs.create(weights.rows / 2, weights.cols);
  for (int row = 0; row < pairs.rows; ++row) {
    pairRows(weights[2 * row], weights[2 * row + 1], weights.cols, pairs[row]);
  }
}

std::ptrdiff_t extentOf(const TallWindows& windows) { return (windows.count - 1) * windows.step + windows.run; }

void convolveRow(const Filters& filters, const TallWindows& windows, float* output, Start start) {
  Product product{.windows = windows,
                  .matrix = filters.weights[0],
                  .columns = filters.outputs(),
                  .start = start == Start::Bias ? filters.bias[0] : output,
                  .startStep = start == Start::Bias ? 0 : filters.outputs(),
                  .least = filters.leastOutput(),
                  .output = output,
                  .isInPairs = kMayHavePairs && !filters.pairs.empty()};
  const std::ptrdiff_t length = product.isInPairs ? extentOf(windows) / 2 : 0;
  cv::AutoBuffer<float, 4096> pairs(windows.rows.size() * length);
  cv::AutoBuffer<const float*, 8> rows(windows.rows.size());
  if (product.isInPairs) {
    for (int i = 0; i < countOf(windows.rows); ++i) {
      rows[i] = &pairs[i * length];
      pairNeighbours(windows.rows[i], 2 * length, &pairs[i * length]);
    }
    product.windows = {{rows.data(), rows.size()}, windows.run / 2, windows.count, windows.step / 2};
    product.matrix = filters.pairs[0];
  }
  multiply(product);
}

// The same product with the roles changed: the taps are the pixels, and the outputs' gradients are the matrix.
void addWeightGradient(const TallWindows& inputs, int stride, std::span<const float* const> outputs, bool inPairs,
                       cv::Mat1f& gradient) {
  constexpr int kTapsAtOnce = 128;   // Their matrix stays in the first cache.
  const int fold = inPairs ? 2 : 1;  // A pair is of two pixels, one above the other.
  const int height = countOf(outputs) / fold;
  const int rowsAtOnce = std::clamp(kTapsAtOnce / inputs.count, 1, height);
  cv::Mat1f matrix(rowsAtOnce, inputs.count * gradient.cols);
  cv::Mat1f pairs(inPairs ? rowsAtOnce : 0, static_cast<int>(extentOf(inputs)));
  std::vector<const float*> rows;
  for (int top = 0; top < height; top += rowsAtOnce) {
    rows.resize(std::min(rowsAtOnce, height - top));
    for (int i = 0; i < countOf(rows); ++i) {
      if (const int y = (top + i) * fold; inPairs) {
        pairRows(outputs[y], outputs[y + 1], matrix.cols, matrix[i]);
      } else {
        std::copy_n(outputs[y], matrix.cols, matrix[i]);
      }
    }
    for (int down = 0; down < gradient.rows / inputs.run; ++down) {
      for (int i = 0; i < countOf(rows); ++i) {
        const int y = (top + i) * fold * stride + down;
        rows[i] = inPairs ? pairs[i] : inputs.rows[y];
        if (inPairs) {
          pairRows(inputs.rows[y], inputs.rows[y + stride], pairs.cols, pairs[i]);
        }
      }
      multiply({.windows = {.rows = rows, .run = inputs.count, .count = inputs.run, .step = 1},
                .tapStep = inputs.step,
                .matrix = matrix[0],
                .columns = gradient.cols,
                .start = gradient[down * inputs.run],
                .startStep = gradient.cols,
                .output = gradient[down * inputs.run],
                .isInPairs = inPairs});
    }
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(hasPairs);
bool hasBfloat16() { return HWY_DYNAMIC_DISPATCH(hasPairs)(); }

HWY_EXPORT(pairWeights);
Filters Filters::at(Precision precision) const {
  Filters filters = *this;
  filters.pairs.release();
  if (precision == Precision::Fast && hasBfloat16()) {
    HWY_DYNAMIC_DISPATCH(pairWeights)(weights, filters.pairs);
  }
  return filters;
}

HWY_EXPORT(convolveRow);
void convolveRow(const Filters& filters, const TallWindows& windows, float* output, Start start) {
  HWY_DYNAMIC_DISPATCH(convolveRow)(filters, windows, output, start);
}

void applyFilters(const Filters& filters, const Windows& windows, float* output) {
  convolveRow(filters,
              {.rows = {&windows.first, 1}, .run = filters.weights.rows, .count = windows.count, .step = windows.step},
              output);
}

HWY_EXPORT(addWeightGradient);
void addWeightGradient(const TallWindows& inputs, int stride, std::span<const float* const> outputs,
                       Precision precision, cv::Mat1f& gradient) {
  const bool inPairs = precision == Precision::Fast && hasBfloat16() && outputs.size() % 2 == 0;
  HWY_DYNAMIC_DISPATCH(addWeightGradient)(inputs, stride, outputs, inPairs, gradient);
}

}  // namespace limn
#endif
