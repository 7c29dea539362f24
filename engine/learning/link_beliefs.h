// Linking, by belief propagation on the ridge graph.
//
// Each node of the graph is a variable, whose state is the set of its links that are on. Neighbours must agree about
// the link that they share. A state costs what its shape does in the class's form: an end, a bend, a fork or a
// crossing, or a cut between two links that look like one curve. Each link adds its evidence, and marks are clamped.
// So a mark runs along its curve and round its cell, gaps close, and spurs and false rungs are not worth their cost.
#pragma once

#include "engine/learning/candidates.h"

namespace limn {

// Sees each link's probability as the messages spread from the marks; zero where they have not yet arrived.
using SweepObserver = std::function<void(std::span<const float> probabilities)>;

// For each link. Under a mark it is 0 or 1. Unless the form is lines, the links above any threshold have no free end.
[[nodiscard]] std::vector<float> linkProbabilities(const Candidates& candidates, const Classifier& classifier,
                                                   const Parameters& parameters, const std::stop_token& stop = {},
                                                   const SweepObserver& observer = {});

}  // namespace limn
