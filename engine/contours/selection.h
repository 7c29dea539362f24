// Which links become proposals: the likely ones, less whiskers, plus those that close a gap.
#pragma once

#include "engine/contours/ridge_graph.h"

namespace limn {

// What the user has said about a link.
enum class Marking : std::uint8_t {
  None,
  Edge,
  NotEdge,   // Nor, probably, is the rest of its curve.
  Blank,     // Not an edge, which says nothing of the rest of its curve.
  Checked,   // Blank, since it was left unmarked in a checked area.
  Ignored,   // Never proposed, whatever it is.
  Excluded,  // Ignored, and no sample of the image's curves either.
};
inline constexpr int kMarkingCount = 7;

// For each link, whether it is an edge. Links under a mark are what the mark says.
[[nodiscard]] std::vector<bool> selectLinks(const RidgeGraph& graph, std::span<const float> probabilities,
                                            std::span<const Marking> markings, float threshold);

}  // namespace limn
