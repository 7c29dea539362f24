#include <gtest/gtest.h>

#include <opencv2/core.hpp>

#include "engine/core/stop.h"
#include "engine/learning/paper/cells.h"

namespace limn {
namespace {

constexpr int kStates = 4;
constexpr std::array kAsFirst{0, kStates, 2 * kStates, 3 * kStates};
constexpr std::array kAsSecond{1, 3, 0, 2};

struct RandomField {
  RandomField(int nodes, const std::vector<std::array<int, 2>>& pairs, float coupling, int seed)
      : tables(static_cast<int>(pairs.size()), kStates * kStates) {
    cv::RNG random(seed);
    random.fill(tables, cv::RNG::UNIFORM, 1 - coupling, 1 + coupling);
    for (int node = 0; node < nodes; ++node) {
      for (int state = random.uniform(0, kStates); state < kStates; ++state) {  // Their number differs.
        field.evidence.push_back(random.uniform(0.05F, 1.0F));
      }
      field.finishNode();
    }
    for (int edge = 0; edge < tables.rows; ++edge) {
      field.edges.push_back({pairs[edge], {kAsFirst.data(), kAsSecond.data()}, tables[edge]});
    }
  }

  cv::Mat1f tables;
  MarkovField field;
};

// For each state, in the field's order.
std::vector<double> marginalsByEnumeration(const MarkovField& field) {
  std::vector<double> marginals(field.evidence.size());
  std::vector<int> chosen(field.firstState.begin(), field.firstState.end() - 1);
  double total = 0;
  for (size_t carry = 0; carry < chosen.size();) {
    double weight = 1;
    for (const int state : chosen) {
      weight *= field.evidence[state];
    }
    for (const auto& [nodes, offsets, table] : field.edges) {
      weight *= table[offsets[0][chosen[nodes[0]] - field.firstState[nodes[0]]] +
                      offsets[1][chosen[nodes[1]] - field.firstState[nodes[1]]]];
    }
    total += weight;
    for (const int state : chosen) {
      marginals[state] += weight;
    }
    for (carry = 0; carry < chosen.size() && ++chosen[carry] == field.firstState[carry + 1]; ++carry) {
      chosen[carry] = field.firstState[carry];
    }
  }
  std::ranges::transform(marginals, marginals.begin(), [total](double sum) { return sum / total; });
  return marginals;
}

void expectEnumerationsMarginals(int nodes, const std::vector<std::array<int, 2>>& pairs, float coupling,
                                 const PropagationOptions& options, double tolerance) {
  for (int seed = 1; seed <= 10; ++seed) {
    const RandomField random(nodes, pairs, coupling, seed);
    const std::vector<double> exact = marginalsByEnumeration(random.field);
    const std::vector<float> beliefs = propagate(random.field, options);
    for (size_t state = 0; state < exact.size(); ++state) {
      EXPECT_NEAR(beliefs[state], exact[state], tolerance) << "seed " << seed;
    }
  }
}

TEST(Propagation, EqualsEnumerationOnAChain) {
  expectEnumerationsMarginals(6, {{0, 1}, {2, 1}, {2, 3}, {3, 4}, {5, 4}}, 0.95F, {.sweeps = 2, .tolerance = 0}, 1e-5);
}

TEST(Propagation, EqualsEnumerationOnATreeThatIsSweptFromItsLeaves) {
  const std::array order{0, 6, 5, 4, 1, 2, 3};
  expectEnumerationsMarginals(7, {{3, 1}, {3, 2}, {1, 0}, {1, 4}, {2, 5}, {2, 6}}, 0.95F,
                              {.order = order, .sweeps = 2, .tolerance = 0}, 1e-5);
}

TEST(Propagation, IsNearEnumerationOnALoopyGrid) {
  expectEnumerationsMarginals(6, {{0, 1}, {1, 2}, {3, 4}, {4, 5}, {0, 3}, {1, 4}, {2, 5}}, 0.5F,
                              {.sweeps = 8, .tolerance = 0}, 0.01);
}

TEST(Propagation, StopsWhenAsked) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(std::ignore = propagate(RandomField(2, {{0, 1}}, 0.5F, 1).field, {}, stop.get_token()), Stopped);
}

TEST(Cells, AMarkAloneLiftsAFaintCurveManyCellsAway) {
  const ShapeDictionary dictionary = builtInDictionary(6);
  const Affinity affinity = affinityOf(dictionary, 1.2F);
  const auto beliefAt = [&](int x, float faintness, bool marked, int sweeps) {
    cv::Mat1f ratios(30, 120, -1.5F);
    ratios.row(14).colRange(6, 114) = faintness;
    ratios.row(14).colRange(12, 18) = marked ? kMarkedRatio : faintness;
    return CellBeliefs(ratios, -1.5F, dictionary, affinity, 0, {.sweeps = sweeps}).probabilityNear({x, 14});
  };
  float faintness = 0;  // The most that the curve can have and still go unnoticed.
  while (beliefAt(45, faintness + 0.01F, false, 4) < 0.1) {
    faintness += 0.01F;
  }
  EXPECT_GT(beliefAt(45, faintness, true, 4), 0.5);
  EXPECT_LT(beliefAt(45, faintness, true, 0), 0.5);
}

}  // namespace
}  // namespace limn
