#include <gtest/gtest.h>

#include <opencv2/core.hpp>

#include "engine/core/stop.h"
#include "engine/inference/beliefs.h"
#include "engine/inference/evidence.h"
#include "engine/inference/propagation.h"

namespace limn {
namespace {

constexpr int kPatches = 4;

std::pair<Field, Affinity> randomField(cv::Size cells, int seed, float coupling) {
  cv::RNG random(seed);
  Field field{.cells = cells, .origin = {}, .states = {}};
  for (int cell = 0; cell < cells.area(); ++cell) {
    for (int patch = random.uniform(0, kPatches); patch < kPatches; ++patch) {  // Some states are pruned.
      field.states.push_back({patch, random.uniform(0.05F, 1.0F)});
    }
    field.finishCell();
  }
  Affinity affinity;
  for (AxisAffinity* axis : {&affinity.across, &affinity.down}) {
    *axis = {.rowOf = {2, 0, 1, 3}, .columnOf = {1, 3, 0, 2}, .table = cv::Mat1f(kPatches, kPatches)};
    random.fill(axis->table, cv::RNG::UNIFORM, 1 - coupling, 1 + coupling);
  }
  return {field, affinity};
}

// For each state, in the field's order.
std::vector<double> marginalsByEnumeration(const Field& field, const Affinity& affinity) {
  const int columns = field.cells.width;
  std::vector<double> marginals(field.states.size());
  std::vector<int> chosen(field.starts.begin(), field.starts.end() - 1);
  double total = 0;
  for (size_t carry = 0; carry < chosen.size();) {
    double weight = 1;
    for (int cell = 0; cell < field.cells.area(); ++cell) {
      const State& state = field.states[chosen[cell]];
      weight *= state.weight;
      weight *= cell % columns > 0 ? affinity.across(field.states[chosen[cell - 1]].patch, state.patch) : 1;
      weight *= cell >= columns ? affinity.down(field.states[chosen[cell - columns]].patch, state.patch) : 1;
    }
    total += weight;
    for (const int state : chosen) {
      marginals[state] += weight;
    }
    for (carry = 0; carry < chosen.size() && ++chosen[carry] == field.starts[carry + 1]; ++carry) {
      chosen[carry] = field.starts[carry];
    }
  }
  std::ranges::transform(marginals, marginals.begin(), [total](double sum) { return sum / total; });
  return marginals;
}

void expectEnumerationsMarginals(cv::Size cells, float coupling, int sweeps, double tolerance) {
  for (int seed = 1; seed <= 10; ++seed) {
    const auto [evidence, affinity] = randomField(cells, seed, coupling);
    const std::vector<double> exact = marginalsByEnumeration(evidence, affinity);
    const Field beliefs = propagate(evidence, affinity, {.maxSweeps = sweeps, .tolerance = 0});
    for (size_t state = 0; state < exact.size(); ++state) {
      EXPECT_NEAR(beliefs.states[state].weight, exact[state], tolerance) << "seed " << seed;
    }
  }
}

TEST(Propagation, EqualsEnumerationOnARow) { expectEnumerationsMarginals({7, 1}, 0.95F, 2, 1e-5); }
TEST(Propagation, EqualsEnumerationOnAColumn) { expectEnumerationsMarginals({1, 7}, 0.95F, 2, 1e-5); }
TEST(Propagation, IsNearEnumerationOnALoopyGrid) { expectEnumerationsMarginals({3, 3}, 0.5F, 8, 0.01); }

TEST(Propagation, StopsWhenAsked) {
  const auto [evidence, affinity] = randomField({3, 3}, 1, 0.5F);
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(std::ignore = propagate(evidence, affinity, {}, stop.get_token()), Stopped);
}

TEST(Propagation, AMarkAloneLiftsAFaintCurveManyCellsAway) {
  const Dictionary dictionary = builtInDictionary(6);
  const Affinity affinity = affinityOf(dictionary, 1.2F);
  const auto beliefAt = [&](int x, float faintness, bool marked, int sweeps) {
    cv::Mat1f ratios(30, 120, -1.5F);
    ratios.row(14).colRange(6, 114) = faintness;
    ratios.row(14).colRange(12, 18) = marked ? kMarkedRatio : faintness;
    return probabilityNear(propagate(evidenceOf(ratios, -1.5F, dictionary, 0), affinity, {.maxSweeps = sweeps}),
                           dictionary, {x, 14});
  };
  float faintness = 0;  // The most that the curve can have and still go unnoticed.
  while (beliefAt(45, faintness + 0.01F, false, 4) < 0.1) {
    faintness += 0.01F;
  }
  EXPECT_GT(beliefAt(45, faintness, true, 4), 0.5);
  EXPECT_LT(beliefAt(45, faintness, true, 0), 0.5);
}

TEST(Beliefs, EntropyIsOfWhetherThereIsAnEdgeAtAll) {
  const std::vector<State> beliefs{{0, 0.25F}, {7, 0.45F}, {9, 0.3F}};
  EXPECT_NEAR(entropyOf(beliefs), 0.8113, 1e-4);
}

}  // namespace
}  // namespace limn
