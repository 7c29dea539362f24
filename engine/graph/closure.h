#pragma once

#include "engine/graph/ridge_graph.h"

namespace limn {

// Lowers each link's probability to the highest threshold at which the links above that threshold leave it no free
// end. So every threshold gives closed curves, and a higher one only takes some away. Links of probability 1 stay as
// they are, and curves may end on them or at the nodes that `mayEnd`.
[[nodiscard]] std::vector<float> closedAtEveryThreshold(const RidgeGraph& graph, std::vector<float> probabilities,
                                                        const std::vector<bool>& mayEnd);

}  // namespace limn
