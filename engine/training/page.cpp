#include "engine/training/page.h"

#include <numeric>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr int kBins = 100;

// Nearest first.
std::vector<cv::Point> offsetsWithin(double radius) {
  std::vector<cv::Point> offsets;
  for (int y = -cvFloor(radius); y <= radius; ++y) {
    for (int x = -cvFloor(radius); x <= radius; ++x) {
      if (std::hypot(x, y) <= radius) {
        offsets.emplace_back(x, y);
      }
    }
  }
  std::ranges::stable_sort(offsets, {}, [](cv::Point offset) { return offset.dot(offset); });
  return offsets;
}

// A link is judged with its piece, as propagation will judge it with its neighbours.
float rankOf(const Candidates& candidates, int link) {
  return (candidates.strengths[link] + candidates.pieces[candidates.pieceOf[link]].strength) / 2;
}

// The F-measure at the best threshold.
double scoreOf(std::span<const Page> pages, const Focus& focus) {
  std::array<double, kBins> found{};
  std::array<double, kBins> right{};
  for (const Page& page : pages) {
    const auto [candidates, hits] = compare(page, focus);
    for (int link = 0; link < countOf(hits); ++link) {
      if (candidates.markings[link] != Marking::Excluded) {
        const auto bin = static_cast<size_t>(kBins * (1 - rankOf(candidates, link)));
        const double length = candidates.graph.links[link].length * scaleOf(focus.level);
        found.at(bin) += length;
        right.at(bin) += length * hits[link];
      }
    }
  }
  std::partial_sum(found.begin(), found.end(), found.begin());
  std::partial_sum(right.begin(), right.end(), right.begin());
  const double truth = lengthOf(pages);
  std::ranges::transform(right, found, right.begin(),
                         [truth](double hit, double all) { return 2 * hit / (all + truth); });
  return std::ranges::max(right);
}

}  // namespace

Claims::Claims(const Page& page)
    : unclaimed_(page.responses->window.size(), 0), offsets_(offsetsWithin(page.tolerance)) {
  for (const Polyline& edge : page.edges) {
    for (const cv::Point pixel : pixelsUnder(page.responses->toLevel(edge, 0), unclaimed_.size())) {
      unclaimed_(pixel) = 1;
    }
  }
}

float Claims::shareOf(const Polyline& line) {
  const std::vector<cv::Point> pixels = pixelsUnder(line, unclaimed_.size());
  const auto claimed = std::count_if(pixels.begin() + 1, pixels.end(), [this](cv::Point pixel) {
    return std::ranges::any_of(offsets_, [&](cv::Point offset) {
      return cv::Rect({}, unclaimed_.size()).contains(pixel + offset) &&
             std::exchange(unclaimed_(pixel + offset), 0) != 0;
    });
  });
  return static_cast<float>(claimed) / static_cast<float>(std::max(countOf(pixels) - 1, 1));
}

Comparison compare(const Page& page, const Focus& focus) {
  Comparison comparison{.candidates = candidatesIn(*page.responses, focus, page.guidance), .hits = {}};
  const Candidates& candidates = comparison.candidates;
  Claims claims(page);
  std::vector<int> links(candidates.strengths.size());
  std::iota(links.begin(), links.end(), 0);
  std::ranges::stable_sort(links, std::greater(), [&candidates](int link) { return rankOf(candidates, link); });
  comparison.hits.resize(links.size());
  for (const int link : links) {
    const std::span<const Point> points = candidates.graph.pointsOf(link);
    comparison.hits[link] = claims.shareOf(transformed({points.begin(), points.end()}, scaleOf(focus.level)));
  }
  return comparison;
}

double lengthOf(std::span<const Page> pages) {
  double length = 0;
  for (const Page& page : pages) {
    for (const Polyline& edge : page.edges) {
      length += lengthOf(edge);
    }
  }
  return length;
}

Focus bestFocus(std::span<const Page> pages, const std::stop_token& stop) {
  const std::vector<Detector>& detectors = pages.front().responses->detectors;
  const auto scoresOf = [&](const std::vector<Focus>& trials) {
    std::vector<double> scores(trials.size());
    inParallel(countOf(trials), [&](int i) {
      throwIfStopped(stop);
      scores[i] = scoreOf(pages, trials[i]);
    });
    return scores;
  };
  std::vector<Focus> trials;
  for (size_t i = 0; i < detectors.size(); ++i) {
    std::vector<float> weights(detectors.size());
    weights[i] = 1;
    trials.push_back(focusWith(std::move(weights)));
  }
  const std::vector<double> alone = scoresOf(trials);

  const auto best = std::ranges::max_element(alone) - alone.begin();
  trials.clear();
  const auto propose = [&](const auto& logWeightOf) {
    for (const double coarseCost : {0.0, 0.7, 1.4}) {
      std::vector<float> weights;
      for (size_t i = 0; i < detectors.size(); ++i) {
        weights.push_back(static_cast<float>(std::exp(logWeightOf(i) - coarseCost * detectors[i].level)));
      }
      trials.push_back(focusWith(std::move(weights)));
    }
  };
  for (const double temperature : {0.03, 0.06, 0.12}) {
    propose([&](size_t i) { return (alone[i] - alone[best]) / temperature; });
  }
  propose([&](size_t i) { return detectors[i].kind == detectors[best].kind ? 0 : -HUGE_VAL; });
  const std::vector<double> scores = scoresOf(trials);
  return trials[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace limn
