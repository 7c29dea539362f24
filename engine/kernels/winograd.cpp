#include "engine/kernels/winograd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/winograd.cpp"
#include <hwy/foreach_target.h>

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

using Line = Floats[kTileInputs];

// B^T d. Opposite points share their even and their odd terms.
template <typename Read, typename Write>
HWY_INLINE void lineToPoints(const Read& read, const Write& write) {
  const Line d = {read(0), read(1), read(2), read(3), read(4), read(5)};
  const Floats evenAtOne = hn::MulAdd(all(-4), d[2], d[4]);
  const Floats oddAtOne = hn::MulAdd(all(-4), d[1], d[3]);
  const Floats evenAtTwo = d[4] - d[2];
  const Floats oddAtTwo = d[3] - d[1];
  write(0, hn::MulAdd(all(-4), d[2] - d[0], evenAtTwo));
  write(1, evenAtOne + oddAtOne);
  write(2, evenAtOne - oddAtOne);
  write(3, hn::MulAdd(all(2), oddAtTwo, evenAtTwo));
  write(4, hn::NegMulAdd(all(2), oddAtTwo, evenAtTwo));
  write(5, hn::MulAdd(all(-4), oddAtTwo, d[5] - d[3]));
}

// A^T m. Output k weighs each point by its k-th power, and only the last one counts infinity.
template <int Side, typename Read, typename Write>
HWY_INLINE void lineFromPoints(const Read& read, const Write& write) {
  const Line m = {read(0), read(1), read(2), read(3), read(4), read(5)};
  const Floats evenAtOne = m[1] + m[2];
  const Floats oddAtOne = m[1] - m[2];
  const Floats evenAtTwo = m[3] + m[4];
  const Floats oddAtTwo = m[3] - m[4];
  write(0, m[0] + evenAtOne + evenAtTwo);
  write(1, hn::MulAdd(all(2), oddAtTwo, oddAtOne));
  write(2, hn::MulAdd(all(4), evenAtTwo, evenAtOne));
  if constexpr (Side == 4) {
    write(3, hn::MulAdd(all(8), oddAtTwo, oddAtOne) + m[5]);
  } else {
    write(3, hn::MulAdd(all(8), oddAtTwo, oddAtOne));
    write(4, hn::MulAdd(all(16), evenAtTwo, evenAtOne) + m[5]);
  }
}

void toPoints(const InputTile& tile, float* points, std::ptrdiff_t pointStep) {
  for (int channel = 0; channel < tile.depth; channel += kLanes) {
    Line halfway[kTileInputs];
    for (int y = 0; y < kTileInputs; ++y) {
      lineToPoints([&](int x) HWY_ATTR { return at(tile.rows[y] + channel, tile.columns[x]); },
                   [&](int x, Floats value) HWY_ATTR { halfway[x][y] = value; });
    }
    for (int x = 0; x < kTileInputs; ++x) {
      float* column = points + x * pointStep + channel;
      lineToPoints([&](int y) HWY_ATTR { return halfway[x][y]; },
                   [&](int y, Floats value) HWY_ATTR { put(column, y * kTileInputs * pointStep, value); });
    }
  }
}

template <int Side>
void tileFromPoints(const float* points, std::ptrdiff_t pointStep, const float* bias, float least, OutputTile tile) {
  const std::ptrdiff_t depth = tile.depth;
  for (int channel = 0; channel < depth; channel += kLanes) {
    Line halfway[Side];
    for (int x = 0; x < kTileInputs; ++x) {
      const float* column = points + x * pointStep + channel;
      lineFromPoints<Side>([&](int y) HWY_ATTR { return at(column, y * kTileInputs * pointStep); },
                           [&](int y, Floats value) HWY_ATTR { halfway[y][x] = value; });
    }
    const Floats offset = at(bias, channel);
    for (int y = 0; y < countOf(tile.rows); ++y) {
      float* row = tile.rows[y] + tile.left * depth + channel;
      lineFromPoints<Side>([&](int x) HWY_ATTR { return halfway[y][x]; },
                           [&](int x, Floats value) HWY_ATTR {
                             if (x < tile.columns) {
                               put(row, x * depth, hn::Max(value + offset, all(least)));
                             }
                           });
    }
  }
}

void fromPoints(const float* points, std::ptrdiff_t pointStep, const float* bias, float least, const OutputTile& tile) {
  (tile.side == 4 ? tileFromPoints<4> : tileFromPoints<5>)(points, pointStep, bias, least, tile);
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(toPoints);
void toPoints(const InputTile& tile, float* points, std::ptrdiff_t pointStep) {
  HWY_DYNAMIC_DISPATCH(toPoints)(tile, points, pointStep);
}

HWY_EXPORT(fromPoints);
void fromPoints(const float* points, std::ptrdiff_t pointStep, const float* bias, float least, const OutputTile& tile) {
  HWY_DYNAMIC_DISPATCH(fromPoints)(points, pointStep, bias, least, tile);
}

}  // namespace limn
#endif
