// Which links become proposals: the likely ones, less whiskers, plus those that close a gap.
#pragma once

#include "engine/contours/ridge_graph.h"

namespace limn {

enum class Marking : std::uint8_t { None, Edge, NotEdge };

// For each link, whether it is an edge. Links under a mark are what the mark says.
[[nodiscard]] std::vector<bool> selectLinks(const RidgeGraph& graph, std::span<const float> probabilities,
                                            std::span<const Marking> markings, float threshold);

}  // namespace limn
