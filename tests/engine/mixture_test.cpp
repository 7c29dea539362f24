#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "engine/mixture/families.h"
#include "engine/mixture/likeness.h"

namespace limn {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;

Samples drawnFrom(const GaussianMixture& mixture, int count) {
  std::mt19937 random(4);
  std::discrete_distribution<int> component(mixture.weights.begin(), mixture.weights.end());
  Samples samples{ArrayXXf(count, mixture.means.cols()), ArrayXf::Ones(count)};
  for (int i = 0; i < count; ++i) {
    const int k = component(random);
    for (int d = 0; d < samples.values.cols(); ++d) {
      samples.values(i, d) = std::normal_distribution(mixture.means(k, d), std::sqrt(mixture.variances(k, d)))(random);
    }
  }
  return samples;
}

GaussianMixture threeClusters() {
  return {ArrayXf{{0.5F, 0.3F, 0.2F}}, ArrayXXf{{0, 0}, {7, 1}, {3, 9}}, ArrayXXf{{1, 1}, {0.5F, 2}, {2, 0.5F}}};
}

GaussianMixture twoFamilies(float apart) { return {ArrayXf{{0.5F, 0.5F}}, ArrayXXf{{0}, {apart}}, ArrayXXf{{1}, {1}}}; }

Example exampleAt(bool isEdge, const ArrayXXf& values) {
  return {.isEdge = isEdge, .pieces = {values, ArrayXf::Ones(1)}, .strength = 0.9F};
}

ArrayXXf one(float value) { return ArrayXXf::Constant(1, 1, value); }

TEST(GaussianMixture, DensityMatchesItsFormula) {
  const auto normal = [](double x, double mean) {
    return std::exp(-0.5 * (x - mean) * (x - mean)) / std::sqrt(2 * std::numbers::pi);
  };
  EXPECT_NEAR(twoFamilies(3).logDensity(one(1))(0), std::log(0.5 * normal(1, 0) + 0.5 * normal(1, 3)), 1e-5);
}

TEST(GaussianMixture, EmRecoversAKnownMixtureAndItsSize) {
  const GaussianMixture truth = threeClusters();
  const GaussianMixture fit = fitMixture(drawnFrom(truth, 3000), {ArrayXf::Ones(2), 1}, 6);
  ASSERT_EQ(fit.size(), 3);
  for (int k = 0; k < 3; ++k) {
    int match = 0;
    (fit.means.rowwise() - truth.means.row(k)).square().rowwise().sum().minCoeff(&match);
    EXPECT_NEAR(fit.weights(match), truth.weights(k), 0.03);
    EXPECT_LT((fit.means.row(match) - truth.means.row(k)).abs().maxCoeff(), 0.15);
    EXPECT_LT((fit.variances.row(match) / truth.variances.row(k) - 1).abs().maxCoeff(), 0.2);
  }
}

TEST(GaussianMixture, OneGaussianIsNotSplit) {
  EXPECT_EQ(fitMixture(drawnFrom(twoFamilies(0), 2000), {ArrayXf::Ones(1), 1}, 6).size(), 1);
}

TEST(GaussianMixture, OneSampleGetsThePriorsSpread) {
  const GaussianMixture fit = fitMixture({one(5), ArrayXf::Ones(1)}, {ArrayXf::Constant(1, 2), 3}, 4);
  ASSERT_EQ(fit.size(), 1);
  EXPECT_FLOAT_EQ(fit.means(0, 0), 5);
  EXPECT_FLOAT_EQ(fit.variances(0, 0), 3 * 2 / 4.0F);
}

TEST(Families, OneMarkOfEachKindChoosesBetweenDistinctFamilies) {
  const std::vector examples{exampleAt(true, one(0)), exampleAt(false, one(10))};
  const Families families(drawnFrom(twoFamilies(10), 200), examples, std::vector{Columns{0, 1}});
  EXPECT_GT(families.wanted(one(1))(0), 0.95);
  EXPECT_LT(families.wanted(one(9))(0), 0.3);
}

TEST(Families, TheSameMarksDoNotSplitOneBroadFamily) {
  const std::vector examples{exampleAt(true, one(0)), exampleAt(false, one(2.5F))};
  const Families families(drawnFrom(twoFamilies(2.5F), 1000), examples, std::vector{Columns{0, 1}});
  EXPECT_GT(families.wanted(one(3))(0), 0.65);
}

TEST(Likeness, FavoursWhatResemblesAnEdgeMark) {
  const std::vector examples{exampleAt(true, ArrayXXf{{3, 9}}), exampleAt(false, ArrayXXf{{7, 1}})};
  const ArrayXf ratios =
      fitLikeness(drawnFrom(threeClusters(), 250), examples).logRatio(ArrayXXf{{3, 9}, {7, 1}, {-1, 0}});
  EXPECT_GT(ratios(0), 0.05);
  EXPECT_LT(ratios(1), -0.05);
  EXPECT_LT(std::abs(ratios(2)), 0.05);
}

}  // namespace
}  // namespace limn
