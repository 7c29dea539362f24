// Beliefs about the states of a pairwise Markov random field:
//   p(x) ~ prod_p m_p(x_p) * prod_(p,q) psi_pq(x_p, x_q).
// Sum-product messages are passed in sweeps: exact on a tree after two, approximate where there are loops.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

namespace limn {

struct MarkovField {
  // psi(a, b) = table[offsets[0][a] + offsets[1][b]], so that many edges can share a table. The caller keeps all three.
  struct Edge {
    std::array<int, 2> nodes;
    std::array<const int*, 2> offsets;
    const float* table;
  };

  std::vector<float> evidence{};   // m, for each node's states in turn. Each node has one that is positive.
  std::vector<int> firstState{0};  // For each node; then the end.
  std::vector<Edge> edges{};

  [[nodiscard]] int nodeCount() const { return static_cast<int>(firstState.size()) - 1; }
  // Makes the evidence added since the last call that of the next node.
  void finishNode() { firstState.push_back(static_cast<int>(evidence.size())); }
  // A node's part of the evidence, or of the beliefs.
  [[nodiscard]] std::span<const float> of(int node, std::span<const float> byState) const {
    return byState.subspan(firstState[node], firstState[node + 1] - firstState[node]);
  }
};

struct PropagationOptions {
  // Sweeps run in turn along this order of all the nodes and against it, each using its own newest messages, so one
  // sweep can carry a mark across the image. Empty for the nodes' own order.
  std::span<const int> order{};
  int sweeps = 4;
  float tolerance = 0.02F;  // A node resends its messages only if an incoming one has changed by more than this share.
  // Is shown the beliefs after each sweep, and in the first whenever another `nodesPerLook` nodes have sent theirs.
  std::function<void(int nodesDone, std::span<const float> beliefs)> observer{};
  int nodesPerLook = 1;
};

// For each state, as in the field's evidence. Each node's sum to one.
[[nodiscard]] std::vector<float> propagate(const MarkovField& field, const PropagationOptions& options,
                                           const std::stop_token& stop = {});

}  // namespace limn
