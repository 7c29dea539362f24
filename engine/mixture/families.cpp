#include "engine/mixture/families.h"

#include "engine/core/numbers.h"

namespace limn {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;

constexpr int kMostFamilies = 3;
constexpr float kFamilyVariance = 0.5F;
constexpr float kFamilyStrength = 2;
constexpr float kSplitOdds = 0.3F;        // Of a perfectly clean split, against "all are wanted".
constexpr float kCleanSeparation = 2.1F;  // Below this a split quickly becomes implausible.
constexpr float kSeparationSlope = 6;
constexpr float kSmallestFamily = 0.05F;
// The chance that a mark goes against the rule that the user has in mind. Edge marks often do,
// since they are drawn where a wanted curve looks unlike its family.
constexpr float kSlip = 0.03F;
constexpr float kEdgeSlip = 0.2F;
constexpr float kMarkTemper = 0.4F;  // Corrections are no fair sample, so many count for less each.
constexpr float kDoubtPower = 0.3F;  // A ridge of strength s is a true edge with probability s to this power.

struct Split {
  int filter;
  ArrayXf wanted;  // 1 or 0 for each component.
  float logPrior;
  float logLikelihood;
};

// Of the example's label, if it is in a wanted family with probability `wanted`.
float logLikelihoodOf(const Example& example, float wanted) {
  if (example.isEdge) {
    return std::log(kEdgeSlip + wanted);
  }
  return std::log(kSlip + 1 - wanted * std::pow(example.strength, kDoubtPower));
}

struct Side {
  float weight;
  Eigen::RowVectorXf centre;
  float radius;  // The mean distance from the centre.
};

Side sideOf(const ArrayXXf& values, const ArrayXf& weights) {
  const float total = std::max(weights.sum(), 1e-6F);
  const Eigen::RowVectorXf centre = (values.colwise() * weights).colwise().sum() / total;
  const ArrayXf distances = ((values.rowwise() - centre.array()).square().rowwise().sum() + 0.1F).sqrt();
  return {.weight = total, .centre = centre, .radius = (distances * weights).sum() / total};
}

float logPriorOf(const ArrayXf& wanted, const Samples& curves) {
  const Side in = sideOf(curves.values, curves.weights * wanted);
  const Side out = sideOf(curves.values, curves.weights * (1 - wanted));
  // The halves of one Gaussian come to 1.7, and those of a uniform spread to 2.
  const float separation = (in.centre - out.centre).norm() / (in.radius + out.radius);
  const float smallerShare = std::min(in.weight, out.weight) / (in.weight + out.weight);
  return std::log(kSplitOdds * logistic(kSeparationSlope * (separation - kCleanSeparation))) -
         std::log1p(square(kSmallestFamily / smallerShare));
}

ArrayXf weighted(const ArrayXXf& responsibilities, const ArrayXf& ofComponents) {
  return (responsibilities.rowwise() * ofComponents.transpose()).rowwise().sum();
}

}  // namespace

Families::Families(const Samples& curves, std::span<const Example> examples, std::span<const Columns> filters) {
  float worth = 0;
  for (const Example& example : examples) {
    worth += example.pieces.weights.sum();
  }
  std::vector<Split> splits;
  for (const Columns columns : filters) {
    const Samples samples{curves.values.middleCols(columns.first, columns.count), curves.weights};
    const VariancePrior prior{ArrayXf::Constant(columns.count, kFamilyVariance), kFamilyStrength};
    const GaussianMixture mixture = fitMixture(samples, prior, kMostFamilies);
    const ArrayXXf ofCurves = mixture.responsibilities(samples.values);
    ArrayXXf ofExamples(examples.size(), mixture.size());
    for (int i = 0; i < countOf(examples); ++i) {
      const ArrayXXf values = examples[i].pieces.values.middleCols(columns.first, columns.count);
      ofExamples.row(i) = mixture.responsibilities(values).colwise().mean();
    }
    for (int subset = 1; subset + 1 < 1 << mixture.size(); ++subset) {
      const ArrayXf wanted =
          ArrayXf::NullaryExpr(mixture.size(), [subset](Eigen::Index k) { return (subset >> k) % 2; });
      const ArrayXf examplesWanted = weighted(ofExamples, wanted);
      float logLikelihood = 0;
      for (int i = 0; i < countOf(examples); ++i) {
        logLikelihood += examples[i].pieces.weights.sum() *
                         (logLikelihoodOf(examples[i], examplesWanted(i)) - logLikelihoodOf(examples[i], 1));
      }
      logLikelihood *= std::pow(2 / std::max(worth, 2.0F), kMarkTemper);
      splits.push_back({countOf(filters_), wanted, logPriorOf(weighted(ofCurves, wanted), samples), logLikelihood});
    }
    filters_.push_back({columns, mixture, ArrayXf::Zero(mixture.size())});
  }

  // However many clean splits there are, together they are no likelier beforehand than one.
  float priorOdds = 0;
  for (const Split& split : splits) {
    priorOdds += std::exp(split.logPrior);
  }
  const float excess = std::log(std::max(priorOdds / (2 * kSplitOdds), 1.0F));
  float best = 0;
  for (const Split& split : splits) {
    best = std::max(best, split.logPrior - excess + split.logLikelihood);
  }
  float total = std::exp(-best);
  for (const Split& split : splits) {
    const float odds = std::exp(split.logPrior - excess + split.logLikelihood - best);
    filters_[split.filter].unwanted += odds * (1 - split.wanted);
    filters_[split.filter].relevance += odds;
    total += odds;
  }
  for (OfFilter& filter : filters_) {
    filter.unwanted /= total;
    filter.relevance /= total;
  }
}

ArrayXf Families::wanted(const ArrayXXf& values) const {
  ArrayXf result = ArrayXf::Ones(values.rows());
  for (const OfFilter& filter : filters_) {
    if (filter.relevance > 0.01F) {
      const ArrayXXf responses = values.middleCols(filter.columns.first, filter.columns.count);
      result -= weighted(filter.mixture.responsibilities(responses), filter.unwanted);
    }
  }
  return result;
}

}  // namespace limn
