#include "engine/training/fitting.h"

#include <Eigen/Cholesky>
#include <opencv2/core.hpp>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/pipeline/tile_beliefs.h"

namespace limn {

namespace {

constexpr float kWorth = 30;
constexpr double kMostSearchedPixels = 15e6;
constexpr int kMostComponents = 6;
constexpr int kFewestPieces = 8;
constexpr float kLeastStrength = 0.2F;
constexpr int kLargestBias = 4;
constexpr double kBiasPrice = 0.002;
// F alone would have every model draw much the same length, however busy its teacher was.
constexpr double kLengthWeight = 0.15;

std::vector<Page> someOf(std::span<const Page> pages) {
  std::vector<Page> withEdges;
  double pixels = 0;
  for (const Page& page : pages) {
    if (!page.edges.empty()) {
      pixels += withEdges.emplace_back(page).responses->window.area();
    }
  }
  const size_t count =
      std::clamp<size_t>(cvCeil(countOf(withEdges) * kMostSearchedPixels / pixels), 1, withEdges.size());
  std::vector<Page> some;
  for (size_t i = 0; i < count; ++i) {
    some.push_back(withEdges[i * withEdges.size() / count]);
  }
  return some;
}

// A row for each piece of ridge.
struct LabelledPieces {
  LabelledPieces(std::span<const Comparison> comparisons, std::span<const Filter> filters) {
    std::vector<Traits> traits;
    std::vector<std::array<float, 3>> rows;
    for (const auto& [candidates, hits] : comparisons) {
      std::vector<float> hitLengths(candidates.pieces.size());
      for (size_t link = 0; link < hits.size(); ++link) {
        hitLengths[candidates.pieceOf[link]] += hits[link] * static_cast<float>(candidates.graph.links[link].length);
      }
      for (size_t i = 0; i < hitLengths.size(); ++i) {
        if (const Candidates::Piece& piece = candidates.pieces[i];
            piece.strength >= kLeastStrength && piece.marking != Marking::Excluded) {
          const auto length = static_cast<float>(piece.length - 1);
          traits.push_back(piece.traits);
          rows.push_back({length / kPieceLength, hitLengths[i] / length, logit(piece.strength)});
        }
      }
    }
    const auto column = [&rows](int index) {
      return Eigen::ArrayXf::NullaryExpr(countOf(rows), [&rows, index](Eigen::Index row) { return rows[row][index]; })
          .eval();
    };
    responses = responsesOf(traits, filters);
    weights = column(0);
    onEdge = column(1);
    logOdds = column(2);
  }

  Eigen::ArrayXXf responses;
  Eigen::ArrayXf weights;
  Eigen::ArrayXf onEdge;   // The share of it that is.
  Eigen::ArrayXf logOdds;  // The detectors'.
};

// The slope of `extra` over that of the detectors' log-odds, in a logistic regression by Newton's method.
float weightBeside(const LabelledPieces& pieces, const Eigen::ArrayXf& extra) {
  Eigen::MatrixX3f inputs(extra.size(), 3);
  inputs << Eigen::VectorXf::Ones(extra.size()), pieces.logOdds.matrix(), extra.matrix();
  const Eigen::Vector3f prior(0, 1, 0);
  Eigen::Vector3f slopes = Eigen::Vector3f::Zero();
  for (int step = 0; step < 12; ++step) {
    const Eigen::ArrayXf predicted = (inputs * slopes).array().unaryExpr(&logistic);
    const Eigen::VectorXf curvature = pieces.weights * predicted * (1 - predicted);
    const Eigen::Matrix3f hessian = inputs.transpose() * curvature.asDiagonal() * inputs + Eigen::Matrix3f::Identity();
    slopes += hessian.ldlt().solve(inputs.transpose() * (pieces.weights * (pieces.onEdge - predicted)).matrix() +
                                   prior - slopes);
  }
  return std::clamp(slopes(2) / std::max(slopes(1), 0.5F), 0.0F, 1.0F);
}

// To the pieces with those weights. Empty if there are too few of either kind.
Likeness mixturesOf(const LabelledPieces& pieces, const Eigen::ArrayXf& weights) {
  const Samples on{pieces.responses, weights * pieces.onEdge};
  const Samples off{pieces.responses, weights - on.weights};
  if (std::min(on.weights.sum(), off.weights.sum()) < kFewestPieces) {
    return {};
  }
  const VariancePrior noticeable{.variance = Eigen::ArrayXf::Ones(pieces.responses.cols()), .strength = 8};
  return {fitMixture(on, noticeable, kMostComponents), fitMixture(off, noticeable, kMostComponents)};
}

// Their weight comes from how well those of each half of the pieces foretell the other half.
void fitMixtures(Fit& fit, const LabelledPieces& pieces) {
  const Eigen::Index count = pieces.weights.size();
  const Eigen::ArrayXf inFirst =
      Eigen::ArrayXf::NullaryExpr(count, [count](Eigen::Index row) { return 2 * row < count; });
  const std::array<Eigen::ArrayXf, 3> shares{inFirst, 1 - inFirst, Eigen::ArrayXf::Ones(count)};
  std::array<Likeness, 3> fitted;
  inParallel(3, [&](int i) { fitted.at(i) = mixturesOf(pieces, pieces.weights * shares.at(i)); });
  const Eigen::ArrayXf foretold =
      shares[1] * fitted[0].boundedLogRatio(pieces.responses) + shares[0] * fitted[1].boundedLogRatio(pieces.responses);
  fit.likeness = fitted[2];
  fit.likenessWeight = weightBeside(pieces, foretold);
}

std::vector<Polyline> edgesAt(int level, std::span<const Page> pages) {
  std::vector<Polyline> lines;
  for (const Page& page : pages) {
    for (const Polyline& edge : page.edges) {
      lines.push_back(page.responses->toLevel(edge, level));
    }
  }
  return lines;
}

// The F-measure of the curves that the lesson finds, less a price for their length being another than the truth's.
double meritOf(const Lesson& lesson, std::span<const Page> pages, std::span<const Comparison> comparisons,
               const std::stop_token& stop) {
  const auto shared = std::make_shared<const Lesson>(lesson);
  std::vector<cv::Vec2d> lengths(pages.size());
  inParallel(countOf(pages), [&](int i) {
    const cv::Rect& window = pages[i].responses->window;
    std::vector<Contour> contours =
        TileBeliefs({window, window}, comparisons[i].candidates, shared, {}, stop).contours(0.5F);
    std::ranges::stable_sort(contours, std::greater(), &Contour::probability);
    Claims claims(pages[i]);
    for (const Contour& contour : contours) {
      lengths[i] +=
          lengthOf(contour.points) * cv::Vec2d(1, claims.shareOf(pages[i].responses->toLevel(contour.points, 0)));
    }
  });
  const cv::Scalar sums = cv::sum(lengths);
  const double truth = lengthOf(pages);
  return (2 * sums[1] - kLengthWeight * std::abs(sums[0] - truth)) / (sums[0] + truth);
}

// By whole steps, and then by ever smaller ones around the best.
float bestBias(Lesson lesson, std::span<const Page> pages, std::span<const Comparison> comparisons,
               const std::stop_token& stop) {
  std::pair<double, float> best(-1, 0);
  const auto consider = [&](float bias) {
    lesson.bias = bias;
    // Of nearly equal ones, the one that leaves most room on both sides for another image.
    best = std::max(best, {meritOf(lesson, pages, comparisons, stop) - kBiasPrice * square(bias), bias});
  };
  for (int bias = -kLargestBias; bias <= kLargestBias; ++bias) {
    consider(static_cast<float>(bias));
  }
  for (const float step : {0.5F, 0.25F, 0.125F}) {
    const float middle = best.second;
    consider(middle - step);
    consider(middle + step);
  }
  return best.second;
}

}  // namespace

Experience fittedTo(std::span<const Page> pages, const Model& model, const std::stop_token& stop) {
  Experience experience{.worth = kWorth, .focus = bestFocus(someOf(pages), stop)};
  std::vector<Comparison> comparisons(pages.size());
  inParallel(countOf(pages), [&](int i) { comparisons[i] = compare(pages[i], experience.focus); });

  const std::vector<Polyline> edges = edgesAt(experience.focus.level, pages);
  Fit fit{.level = experience.focus.level,
          .likeness = {},
          .dictionary = model.preset == Preset::Paper ? cutFrom(edges, model.dictionary.cellSize())
                                                      : rebuilt(model.dictionary, edges, {}),
          .sigmaSquared = model.sigmaSquared};
  if (model.preset == Preset::Paper) {
    fit.sigmaSquared = likeliestSigmaSquared(fit.dictionary, edges);
  }
  fitMixtures(fit, LabelledPieces(comparisons, model.filters));
  experience.fit = std::move(fit);

  experience.bias = bestBias(learn(model, experience, experience.focus, {}, {}, {}), pages, comparisons, stop);
  return experience;
}

}  // namespace limn
