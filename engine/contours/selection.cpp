#include "engine/contours/selection.h"

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr float kGapBudget = 4;  // Pixels times how far, in log-odds, they fall short.
constexpr float kGapPixelCost = 0.3F;
constexpr float kSmallestLoop = 30;
constexpr float kShortestBranch = 9;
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

  // Opens each loop too small to be a region, at its least likely link. Such loops are where a broad
  // ridge has two crests.
  void openEyelets() {
    for (int link = 0; link < countOf(graph_.links); ++link) {
      const auto [from, to] = graph_.links[link].nodes;
      if (!kept_[link] || std::max(degrees_[from], degrees_[to]) < 3) {
        continue;
      }
      const auto costOfArc = [&](Arc arc) {
        return kept_[arc.link] && arc.link != link ? lengthOf(arc.link) : INFINITY;
      };
      if (auto loop = from == to ? std::optional(std::vector<int>())
                                 : cheapestWay(to, kSmallestLoop - lengthOf(link), costOfArc,
                                               [home = from](int node) { return node == home; })) {
        loop->push_back(link);
        const int weakest = std::ranges::min(
            *loop, {}, [this](int some) { return markings_[some] == Marking::Edge ? 2 : probabilities_[some]; });
        if (markings_[weakest] != Marking::Edge) {
          set(weakest, false);
        }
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

  [[nodiscard]] float lengthOf(int link) const { return static_cast<float>(graph_.links[link].length); }

  // Takes the cheapest way from a loose end to another curve, if there is one within the budget.
  void closeGapAt(int start) {
    const Point backwards = graph_.heading(keptArcFrom(start, -1));
    const auto costOfArc = [&](Arc arc) {
      const bool isOpen =
          !kept_[arc.link] && markings_[arc.link] == Marking::None && graph_.heading(arc).dot(backwards) < 0.3;
      return isOpen ? lengthOf(arc.link) *
                          (kGapPixelCost + std::max(thresholdLogOdds_ - logit(probabilities_[arc.link]), 0.0F))
                    : INFINITY;
    };
    for (const int link : cheapestWay(start, kGapBudget, costOfArc, [this](int node) {
                            return degrees_[node] > 0;
                          }).value_or(std::vector<int>())) {
      set(link, true);
    }
  }

  // The links from `start` to the nearest other node that is a goal, by Dijkstra's search.
  template <typename Cost, typename IsGoal>
  std::optional<std::vector<int>> cheapestWay(int start, float budget, const Cost& costOf, const IsGoal& isGoal) {
    steps_.clear();
    reached_.clear();
    const auto arrivalAt = [this](int node) {
      return std::ranges::find(reached_, node, [this](Arc arc) { return graph_.to(arc); });
    };
    int node = start;
    for (float cost = 0; node == start || !isGoal(node);) {
      for (const Arc arc : graph_.arcsFrom(node)) {
        if (const float total = cost + costOf(arc); total < budget) {
          steps_.emplace_back(total, arc);
        }
      }
      do {  // The budget keeps both lists short.
        if (steps_.empty()) {
          return std::nullopt;
        }
        std::swap(*std::ranges::min_element(steps_, {}, &std::pair<float, Arc>::first), steps_.back());
        cost = steps_.back().first;
        node = graph_.to(reached_.emplace_back(steps_.back().second));
        steps_.pop_back();
      } while (node == start || arrivalAt(node) + 1 != reached_.end());
    }
    std::vector<int> links;
    for (; node != start; node = graph_.from(*arrivalAt(node))) {
      links.push_back(arrivalAt(node)->link);
    }
    return links;
  }

  const RidgeGraph& graph_;
  std::span<const float> probabilities_;
  std::span<const Marking> markings_;
  float thresholdLogOdds_;
  std::vector<bool> kept_;
  std::vector<int> degrees_;  // Of each node, in kept links.
  std::vector<std::pair<float, Arc>> steps_;
  std::vector<Arc> reached_;
};

}  // namespace

std::vector<bool> selectLinks(const RidgeGraph& graph, std::span<const float> probabilities,
                              std::span<const Marking> markings, float threshold) {
  Selection selection(graph, probabilities, markings, threshold);
  selection.closeGaps();
  selection.openEyelets();
  selection.prune(kShortestBranch, kShortestCurve);
  selection.prune(kShortestBranch, kShortestCurve);  // Again, for what the first pruning has bared.
  return std::move(selection).kept();
}

}  // namespace limn
