#include <gtest/gtest.h>

#include <numeric>
#include <opencv2/core.hpp>

#include "engine/core/numbers.h"
#include "engine/learning/paper/affinity.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

using Pixels = std::vector<cv::Point>;

// The patch's pixels in `part`, counted from that part's corner.
Pixels pixelsIn(const Patch& patch, int side, const cv::Rect& part) {
  Pixels pixels;
  for (const char16_t index : patch) {
    if (const cv::Point pixel(index % side, index / side); part.contains(pixel)) {
      pixels.push_back(pixel - part.tl());
    }
  }
  return pixels;
}

int directedChamfer(const Pixels& from, const Pixels& to) {
  int sum = 0;
  for (const cv::Point a : from) {
    int nearest = PatchSet::kFarthest;
    for (const cv::Point b : to) {
      nearest = std::min(nearest, (a - b).dot(a - b));
    }
    sum += nearest;
  }
  return sum;
}

double affinityByDefinition(const ShapeDictionary& dictionary, int first, int second, bool across,
                            double sigmaSquared) {
  const int side = dictionary.cellSize();
  const cv::Rect front(0, 0, across ? side / 2 : side, across ? side : side / 2);
  const cv::Rect back = front + (across ? cv::Point(side / 2, 0) : cv::Point(0, side / 2));
  const auto similarity = [&](int patch, const cv::Rect& half, int entry, const cv::Rect& entryHalf) {
    const Pixels a = pixelsIn(dictionary.patches[patch], side, half);
    const Pixels b = pixelsIn(dictionary.patches[entry], side, entryHalf);
    return std::exp(-(directedChamfer(a, b) + directedChamfer(b, a)) / sigmaSquared);
  };
  double joint = 0;
  double ofFirst = 0;
  double ofSecond = 0;
  for (int l = 0; l < dictionary.patches.size(); ++l) {
    const double a = similarity(first, back, l, front);
    const double b = similarity(second, front, l, back);
    joint += dictionary.weights[l] * a * b;
    ofFirst += dictionary.weights[l] * a;
    ofSecond += dictionary.weights[l] * b;
  }
  return joint / (ofFirst * ofSecond);
}

int straightPatch(const ShapeDictionary& dictionary, int offset, bool horizontal) {
  Patch patch;
  for (int i = 0; i < dictionary.cellSize(); ++i) {
    patch.push_back(
        static_cast<char16_t>(horizontal ? offset * dictionary.cellSize() + i : i * dictionary.cellSize() + offset));
  }
  return dictionary.patches.nearest(patch, 1).value();
}

TEST(Affinity, MatchesItsDefinition) {
  const ShapeDictionary dictionary = builtInDictionary(6);
  const Affinity affinity = affinityOf(dictionary, 2.5F);
  cv::RNG random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const int first = random.uniform(0, dictionary.patches.size());
    const int second = random.uniform(0, dictionary.patches.size());
    const bool across = trial % 2 == 0;
    const double expected = affinityByDefinition(dictionary, first, second, across, 2.5);
    EXPECT_NEAR((across ? affinity.across : affinity.down)(first, second), expected, 2e-4 + 1e-3 * expected);
  }
}

TEST(Affinity, PrefersACurveThatGoesOnAtAnyCellSize) {
  for (const int side : {4, 6, 8, 20}) {
    const ShapeDictionary dictionary = builtInDictionary(side);
    const Affinity affinity = affinityOf(dictionary, 0.3F * static_cast<float>(side));
    const int line = straightPatch(dictionary, side / 2, true);
    EXPECT_GT(affinity.across(line, line), 20 * affinity.across(line, 0)) << side;
    EXPECT_GT(affinity.across(line, line), 5 * affinity.across(line, straightPatch(dictionary, 0, true))) << side;
  }
}

TEST(ShapeDictionary, MarksReweighItsDirections) {
  const ShapeDictionary prior = builtInDictionary(6);
  const std::vector<Polyline> horizontal{{{0, 50.5}, {200, 50.5}}};
  const std::vector<Polyline> vertical{{{50.5, 0}, {50.5, 200}}};
  const ShapeDictionary learned = rebuilt(prior, horizontal, vertical);
  const int wanted = straightPatch(prior, 2, true);
  const int unwanted = straightPatch(prior, 2, false);
  EXPECT_GT(learned.weights[wanted], 2 * prior.weights[wanted]);
  EXPECT_LT(learned.weights[unwanted], 0.5 * prior.weights[unwanted]);
  EXPECT_NEAR(std::accumulate(learned.weights.begin(), learned.weights.end(), 0.0), 1, 1e-4);
}

TEST(ShapeDictionary, GainsPatchesFromAnUnusualMark) {
  const ShapeDictionary prior = builtInDictionary(8);
  EXPECT_GT(rebuilt(prior, std::vector<Polyline>{wave(0, 200, 50, 3.5, 6)}, {}).patches.size(), prior.patches.size());
}

}  // namespace
}  // namespace limn
