#include "engine/contours/selection.h"

#include <map>
#include <queue>

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr float kGapBudget = 4;  // Pixels times how far, in log-odds, they fall short.
constexpr float kGapPixelCost = 0.3F;
constexpr float kShortestBranch = 7;
constexpr float kShortestCurve = 14;

class Selection {
 public:
  Selection(const RidgeGraph& graph, std::span<const float> probabilities, std::span<const Marking> markings,
            float threshold)
      : graph_(graph),
        probabilities_(probabilities),
        markings_(markings),
        thresholdLogOdds_(logit(threshold)),
        kept_(graph.links.size()),
        degrees_(graph.nodeCount()) {
    for (int link = 0; link < countOf(graph.links); ++link) {
      if (markings[link] == Marking::None ? probabilities[link] >= threshold : markings[link] == Marking::Edge) {
        set(link, true);
      }
    }
  }

  void closeGaps() {
    for (int node = 0; node < graph_.nodeCount(); ++node) {
      if (degrees_[node] == 1) {
        closeGapAt(node);
      }
    }
  }

  // Removes free branches shorter than `branch`, and lone curves shorter than `curve`.
  void prune(float branch, float curve) {
    std::vector<int> links;
    for (int start = 0; start < graph_.nodeCount(); ++start) {
      if (degrees_[start] != 1) {
        continue;
      }
      links.clear();
      float length = 0;
      int node = start;
      do {
        const Arc arc = keptArcFrom(node, links.empty() ? -1 : links.back());
        links.push_back(arc.link);
        length += markings_[arc.link] == Marking::Edge ? curve : static_cast<float>(graph_.links[arc.link].length);
        node = graph_.to(arc);
      } while (degrees_[node] == 2 && length < curve);
      if (length < (degrees_[node] == 1 ? curve : branch)) {
        std::ranges::for_each(links, [this](int link) { set(link, false); });
      }
    }
  }

  [[nodiscard]] std::vector<bool> kept() && { return std::move(kept_); }

 private:
  void set(int link, bool keep) {
    kept_[link] = keep;
    for (const int node : graph_.links[link].nodes) {
      degrees_[node] += keep ? 1 : -1;
    }
  }

  [[nodiscard]] Arc keptArcFrom(int node, int exceptLink) const {
    const std::span<const Arc> arcs = graph_.arcsFrom(node);
    return *std::ranges::find_if(arcs, [&](Arc arc) { return kept_[arc.link] && arc.link != exceptLink; });
  }

  [[nodiscard]] float costOf(int link) const {
    const float shortfall = std::max(thresholdLogOdds_ - logit(probabilities_[link]), 0.0F);
    return static_cast<float>(graph_.links[link].length) * (kGapPixelCost + shortfall);
  }

  // Takes the cheapest way from a loose end to another curve, if there is one within the budget.
  void closeGapAt(int start) {
    const Point backwards = graph_.heading(keptArcFrom(start, -1));
    std::map<int, Arc> arrivals;
    using Step = std::tuple<float, int, int>;  // The cost so far, and the arc's link and side.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
    const auto leave = [&](int node, float cost) {
      for (const Arc arc : graph_.arcsFrom(node)) {
        const bool isOpen = !kept_[arc.link] && markings_[arc.link] == Marking::None;
        if (isOpen && graph_.heading(arc).dot(backwards) < 0.3 && cost + costOf(arc.link) < kGapBudget) {
          steps.emplace(cost + costOf(arc.link), arc.link, arc.side);
        }
      }
    };
    leave(start, 0);
    while (!steps.empty()) {
      const auto [cost, link, side] = steps.top();
      steps.pop();
      int node = graph_.to({link, side});
      if (node == start || !arrivals.try_emplace(node, Arc{link, side}).second) {
        continue;
      }
      if (degrees_[node] > 0) {
        for (; node != start; node = graph_.from(arrivals[node])) {
          set(arrivals[node].link, true);
        }
        return;
      }
      leave(node, cost);
    }
  }

  const RidgeGraph& graph_;
  std::span<const float> probabilities_;
  std::span<const Marking> markings_;
  float thresholdLogOdds_;
  std::vector<bool> kept_;
  std::vector<int> degrees_;  // Of each node, in kept links.
};

}  // namespace

std::vector<bool> selectLinks(const RidgeGraph& graph, std::span<const float> probabilities,
                              std::span<const Marking> markings, float threshold) {
  Selection selection(graph, probabilities, markings, threshold);
  selection.closeGaps();
  selection.prune(kShortestBranch, kShortestCurve);
  selection.prune(0, kShortestCurve);  // Curves that had only whiskers to their name.
  return std::move(selection).kept();
}

}  // namespace limn
