#include "engine/mixture/likeness.h"

#include <vector>

namespace limn {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;

constexpr int kMostCurveComponents = 3;
constexpr int kMostMarkComponents = 4;
constexpr float kMarkSpread = 0.5F;  // A mark stands for curves within this share of the image's variance.
constexpr float kMarkStrength = 4;
constexpr float kPriorMarks = 10;  // This many marks weigh as much as the prior.

GaussianMixture withMarks(const GaussianMixture& prior, const VariancePrior& spread, std::span<const Example> examples,
                          bool isEdge) {
  std::vector<const Samples*> chosen;
  Eigen::Index rows = 0;
  for (const Example& example : examples) {
    if (example.isEdge == isEdge) {
      chosen.push_back(&example.pieces);
      rows += example.pieces.values.rows();
    }
  }
  if (chosen.empty()) {
    return prior;
  }
  Samples all{ArrayXXf(rows, prior.means.cols()), ArrayXf(rows)};
  for (const Samples* pieces : chosen) {
    rows -= pieces->values.rows();
    all.values.middleRows(rows, pieces->values.rows()) = pieces->values;
    all.weights.segment(rows, pieces->values.rows()) = pieces->weights;
  }
  const float marks = all.weights.sum();
  const float share = marks / (marks + kPriorMarks);
  return blend(prior, fitMixture(all, spread, kMostMarkComponents), share);
}

}  // namespace

ArrayXf Likeness::logRatio(const ArrayXXf& values) const {
  if (onEdge.size() == 0) {
    return ArrayXf::Zero(values.rows());
  }
  return onEdge.logDensity(values) - offEdge.logDensity(values);
}

Likeness fitLikeness(const Samples& curves, std::span<const Example> examples) {
  const VariancePrior noticeable{.variance = ArrayXf::Ones(curves.values.cols()), .strength = 4};
  const GaussianMixture prior = fitMixture(curves, noticeable, kMostCurveComponents);
  const ArrayXf overall = fitMixture(curves, noticeable, 1).variances.row(0).transpose();
  const VariancePrior spread{.variance = kMarkSpread * overall + 0.25F, .strength = kMarkStrength};
  return {.onEdge = withMarks(prior, spread, examples, true), .offEdge = withMarks(prior, spread, examples, false)};
}

}  // namespace limn
