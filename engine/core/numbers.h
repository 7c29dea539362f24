#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

namespace limn {

template <typename T>
constexpr T square(T value) {
  return value * value;
}

constexpr int divideUp(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int roundUp(int value, int multiple) { return divideUp(value, multiple) * multiple; }

template <typename Range>
constexpr int countOf(const Range& range) {
  return static_cast<int>(std::size(range));
}

// Cuts `items` into equal pieces of about `length`, at least one, and calls visit(piece) on each.
template <typename T, typename Visit>
void forEachPiece(std::span<T> items, int length, const Visit& visit) {
  const size_t count = std::max((countOf(items) + length / 2) / length, 1);
  for (size_t i = 0; i < count; ++i) {
    const size_t first = items.size() * i / count;
    visit(items.subspan(first, items.size() * (i + 1) / count - first));
  }
}

inline float logistic(float logOdds) { return 1 / (1 + std::exp(-logOdds)); }

// Finite even for 0 and 1.
inline float logit(float probability) {
  const float p = std::clamp(probability, 1e-4F, 1 - 1e-4F);
  return std::log(p / (1 - p));
}

// In bits.
inline float binaryEntropy(float p) { return p <= 0 || p >= 1 ? 0 : -p * std::log2(p) - (1 - p) * std::log2(1 - p); }

// Reorders `values`, which must not be empty.
inline float quantile(std::span<float> values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

}  // namespace limn
