// Winograd's minimal filtering, on tiles of 6 x 6 inputs d and a filter g of 3 x 3 or 2 x 2 taps:
//   outputs = A^T [(G g G^T) * (B^T d B)] A,  with * taken point by point.
// Those 36 products give 4 x 4 or 5 x 5 outputs, which plainly take 144 or 100. G and A evaluate
// polynomials at 0, 1, -1, 2, -2 and infinity, and B interpolates between them.
#pragma once

#include <array>

#include "engine/kernels/filters.h"

namespace limn {

inline constexpr int kTileInputs = 6;  // Across and down.
inline constexpr int kTilePoints = square(kTileInputs);

// Input (x, y) is the `depth` floats (whole blocks) at rows[y] + columns[x].
struct InputTile {
  std::array<const float*, kTileInputs> rows;
  std::array<std::ptrdiff_t, kTileInputs> columns;
  int depth;
};

// B^T d B, with `pointStep` floats from one point to the next.
void toPoints(const InputTile& tile, float* points, std::ptrdiff_t pointStep);

// Output (x, y) is the `depth` floats (whole blocks) at rows[y] + (left + x) * depth.
struct OutputTile {
  int side;  // 4 or 5, of which the image's border may leave fewer rows and columns.
  std::span<float* const> rows;
  int left;
  int columns;
  int depth;
};

// max(A^T points A + bias, least)
void fromPoints(const float* points, std::ptrdiff_t pointStep, const float* bias, float least, const OutputTile& tile);

}  // namespace limn
