// What a short piece of curve looks like: the responses that the mixtures are fitted to.
#pragma once

#include <array>
#include <span>

#include "engine/features/responses.h"

namespace limn {

// Curves are described in pieces of about this many pixels of their level.
inline constexpr int kPieceLength = 32;

// The first two are the paper's: the Laplacian of Gaussian and the gradient magnitude.
enum class Filter { Laplacian, Gradient, Contrast, Width, Ink, Surround, Direction, Wiggle };

struct FilterInfo {
  Filter filter;
  const char* name;
  int first;  // Where its values are among the traits.
  int count;
};

inline constexpr std::array<FilterInfo, 8> kFilters{{
    {Filter::Laplacian, "laplacian", 0, 1},
    {Filter::Gradient, "gradient", 1, 1},
    {Filter::Contrast, "contrast", 2, 1},
    {Filter::Width, "width", 3, 1},
    {Filter::Ink, "ink", 4, 2},
    {Filter::Surround, "surround", 6, 3},
    {Filter::Direction, "direction", 9, 2},
    {Filter::Wiggle, "wiggle", 11, 1},
}};

constexpr const FilterInfo& infoOf(Filter filter) { return kFilters.at(static_cast<size_t>(filter)); }

// Each is scaled so that a difference of 1 is about the least that a person would notice.
using Traits = std::array<float, kFilters.back().first + kFilters.back().count>;

// The level, with a fraction, from which the edge under `line` shows most of its contrast: 0 for
// sharp edges and thin lines, more for blurred and wide ones. `line` is at level 0.
[[nodiscard]] float naturalLevelOf(const Responses& responses, const Polyline& line);

// `piece` has vertices about a pixel apart, in the coordinates of `level`.
[[nodiscard]] Traits traitsOf(const Responses& responses, int level, const Polyline& piece);

}  // namespace limn
