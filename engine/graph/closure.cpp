#include "engine/graph/closure.h"

#include <numeric>

#include "engine/core/numbers.h"

namespace limn {

std::vector<float> closedAtEveryThreshold(const RidgeGraph& graph, std::vector<float> probabilities,
                                          const std::vector<bool>& mayEnd) {
  std::vector<int> degrees(graph.nodeCount());
  std::vector<bool> isGone(graph.links.size());
  // Takes a link away at a threshold, and then all that is left dangling.
  std::vector<int> ends;
  const auto remove = [&](int link, float threshold) {
    isGone[link] = true;
    probabilities[link] = threshold;
    for (const int node : graph.links[link].nodes) {
      --degrees[node];
      ends.push_back(node);
    }
  };
  const auto removeDangling = [&](float threshold) {
    while (!ends.empty()) {
      const int node = ends.back();
      ends.pop_back();
      for (const Arc arc : degrees[node] == 1 && !mayEnd[node] ? graph.arcsFrom(node) : std::span<const Arc>()) {
        if (!isGone[arc.link] && probabilities[arc.link] < 1) {
          remove(arc.link, threshold);
        }
      }
    }
  };
  for (int node = 0; node < graph.nodeCount(); ++node) {
    degrees[node] = countOf(graph.arcsFrom(node));
    ends.push_back(node);
  }
  removeDangling(0);

  std::vector<int> order(graph.links.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&probabilities](int link) { return probabilities[link]; });
  for (const int link : order) {
    if (const float threshold = probabilities[link]; !isGone[link] && threshold < 1) {
      remove(link, threshold);
      removeDangling(threshold);
    }
  }
  return probabilities;
}

}  // namespace limn
