#pragma once

#include "engine/graph/ridge_graph.h"

namespace limn {

// A curve through the graph, which takes the straightest way through each junction.
using Strand = Path;

// Every link of positive strength is in one strand. Arcs of like strength pair up more readily.
[[nodiscard]] std::vector<Strand> strandsOf(const RidgeGraph& graph, std::span<const float> strengths);

}  // namespace limn
