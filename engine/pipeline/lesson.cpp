#include "engine/pipeline/lesson.h"

namespace limn {
namespace {

constexpr float kLeastStrength = 0.3F;  // Weaker or shorter pieces say little about the image's curves.
constexpr int kLeastLength = 12;
constexpr int kMostPieces = 256;
constexpr int kFewestPieces = 4;
constexpr float kPriorBias = 0.3F;
constexpr float kBiasVariance = 0.3F;
constexpr float kBiasMargin = 0.5F;
constexpr float kBiasSlope = 1;

// The image's own curves, thinned out evenly.
Samples curvesIn(std::span<const Candidates> sample, const Lesson& lesson) {
  std::vector<const Candidates::Piece*> pieces;
  for (const Candidates& candidates : sample) {
    for (const Candidates::Piece& piece : candidates.pieces) {
      if (piece.strength >= kLeastStrength && piece.length >= kLeastLength) {
        pieces.push_back(&piece);
      }
    }
  }
  const int count = std::min(countOf(pieces), kMostPieces);
  std::vector<Traits> traits;
  Eigen::ArrayXf weights(count);
  for (int i = 0; i < count; ++i) {
    const Candidates::Piece& piece = *pieces[i * pieces.size() / count];
    traits.push_back(piece.traits);
    weights(i) = piece.strength * static_cast<float>(piece.length) / kPieceLength;
  }
  return {.values = lesson.responsesOf(traits), .weights = weights};
}

Example exampleOf(const Reading& reading, const Lesson& lesson) {
  const std::vector<Traits>& pieces = reading.pieces.at(lesson.focus.level);
  const float share = worthOf(reading) / static_cast<float>(pieces.size());
  return {.isEdge = reading.kind == MarkKind::Edge,
          .pieces = {lesson.responsesOf(pieces), Eigen::ArrayXf::Constant(countOf(pieces), share)},
          .strength = lesson.focus.strengthOf(reading)};
}

std::vector<Columns> columnsOf(std::span<const Filter> filters) {
  std::vector<Columns> columns;
  int first = 0;
  for (const Filter filter : filters) {
    columns.push_back({.first = first, .count = infoOf(filter).count});
    first += infoOf(filter).count;
  }
  return columns;
}

// Logistic regression of the marks on their strength, with only the intercept free. A not-edge mark
// in an unwanted family is already explained, and says nothing about it.
float biasFrom(std::span<const Example> examples, const Families& families) {
  std::vector<float> weights;
  for (const Example& example : examples) {
    weights.push_back(example.pieces.weights.sum() *
                      (example.isEdge ? 1 : families.wanted(example.pieces.values).mean()));
  }
  float low = -4;
  float high = 4;
  while (high - low > 0.01F) {
    const float bias = (low + high) / 2;
    float slope = (kPriorBias - bias) / kBiasVariance;
    for (size_t i = 0; i < examples.size(); ++i) {
      const float sign = examples[i].isEdge ? 1 : -1;
      slope += weights[i] * sign * logistic(kBiasSlope * (kBiasMargin - sign * (logit(examples[i].strength) + bias)));
    }
    (slope > 0 ? low : high) = bias;
  }
  return low;
}

std::vector<Polyline> coursesOf(std::span<const Reading* const> readings, MarkKind kind, int level) {
  std::vector<Polyline> lines;
  for (const Reading* reading : readings) {
    for (const Polyline& line : reading->course) {
      if (reading->kind == kind) {
        lines.push_back(transformed(line, 1 / scaleOf(level)));
      }
    }
  }
  return lines;
}

}  // namespace

Eigen::ArrayXXf Lesson::responsesOf(std::span<const Traits> pieces) const {
  std::vector<int> columns;
  for (const Filter filter : filters) {
    for (int i = 0; i < infoOf(filter).count; ++i) {
      columns.push_back(infoOf(filter).first + i);
    }
  }
  return Eigen::ArrayXXf::NullaryExpr(countOf(pieces), countOf(columns), [&](Eigen::Index row, Eigen::Index column) {
    return pieces[row][columns[column]];
  });
}

Lesson learn(const Model& model, Focus focus, std::span<const Reading* const> readings,
             std::span<const Candidates> sample, Stages stages) {
  Lesson lesson{.kinds = model.bank->kinds(),
                .focus = std::move(focus),
                .filters = model.filters,
                .families = {},
                .likeness = {},
                .dictionary = model.dictionary,
                .affinity = {}};
  std::vector<Example> examples;
  for (const Reading* reading : readings) {
    examples.push_back(exampleOf(*reading, lesson));
  }
  const Samples curves = curvesIn(sample, lesson);
  if (stages.refitMixtures && curves.values.rows() >= kFewestPieces) {
    lesson.families = Families(curves, examples, columnsOf(lesson.filters));
    lesson.likeness = fitLikeness(curves, examples);
  }
  lesson.bias = biasFrom(examples, lesson.families);
  if (stages.rebuildDictionary) {
    lesson.dictionary = rebuilt(std::move(lesson.dictionary), coursesOf(readings, MarkKind::Edge, lesson.focus.level),
                                coursesOf(readings, MarkKind::NotEdge, lesson.focus.level));
  }
  lesson.affinity = affinityOf(lesson.dictionary, model.sigmaSquared);
  return lesson;
}

}  // namespace limn
