// The patches E_1..E_n that a cell can hold, with their frequencies pi.
#pragma once

#include <span>

#include "engine/core/geometry.h"
#include "engine/learning/paper/patch_set.h"

namespace limn {

struct ShapeDictionary {
  PatchSet patches;            // Square. The first is empty.
  std::vector<float> weights;  // They sum to one.

  [[nodiscard]] int cellSize() const { return patches.shape().width; }
  bool operator==(const ShapeDictionary&) const = default;
};

// Cut from random curves, junctions and ends in all directions. `cellSize` is even.
[[nodiscard]] ShapeDictionary builtInDictionary(int cellSize);

// `prior` with the patches under the edge marks added or made likelier, and those under the
// not-edge marks made rarer. Patches are not turned, so the marks' directions count.
[[nodiscard]] ShapeDictionary rebuilt(ShapeDictionary prior, std::span<const Polyline> edges,
                                      std::span<const Polyline> notEdges);

// As in the paper: patches cut from the edges, turned and mirrored, all equally likely.
[[nodiscard]] ShapeDictionary cutFrom(std::span<const Polyline> edges, int cellSize);

// The maximum likelihood sigma^2 of the affinity, if each patch on the edges is its nearest in the
// dictionary with every pixel moved sideways by a Gaussian.
[[nodiscard]] float likeliestSigmaSquared(const ShapeDictionary& dictionary, std::span<const Polyline> edges);

}  // namespace limn
