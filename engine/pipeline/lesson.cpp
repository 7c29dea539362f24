#include "engine/pipeline/lesson.h"

namespace limn {
namespace {

constexpr float kLeastStrength = 0.3F;  // Weaker or shorter pieces say little about the image's curves.
constexpr int kLeastLength = 12;
constexpr int kMostPieces = 256;
constexpr int kMostBlanks = 12;
constexpr int kFewestPieces = 4;

// The bias's prior: its mean falls as the image's best edges get stronger.
constexpr float kPriorBias = 1.2F;
constexpr float kRelativeShare = 0.9F;
constexpr float kLeastPriorBias = -0.4F;
constexpr float kMostPriorBias = 1.8F;
constexpr float kBiasVariance = 0.3F;
constexpr float kBiasMargin = 0.5F;  // A mark wants to be this far, in log-odds, on its side.

// Those that are strong and long enough to say something.
std::vector<const Candidates::Piece*> piecesIn(std::span<const Candidates> sample, bool (*include)(Marking)) {
  std::vector<const Candidates::Piece*> pieces;
  for (const Candidates& candidates : sample) {
    for (const Candidates::Piece& piece : candidates.pieces) {
      if (piece.strength >= kLeastStrength && piece.length >= kLeastLength && include(piece.marking)) {
        pieces.push_back(&piece);
      }
    }
  }
  return pieces;
}

// The image's own curves, thinned out evenly.
Samples curvesIn(std::span<const Candidates> sample, const Lesson& lesson) {
  const auto pieces = piecesIn(sample, [](Marking marking) { return marking != Marking::Excluded; });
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

Example exampleOf(const Witness& witness, const Lesson& lesson) {
  const std::vector<Traits>& pieces = witness.reading->pieces.at(lesson.focus.level);
  const float share = witness.worth / static_cast<float>(pieces.size());
  return {.isEdge = witness.isEdge,
          .pieces = {lesson.responsesOf(pieces), Eigen::ArrayXf::Constant(countOf(pieces), share)},
          .strength = lesson.focus.strengthOf(*witness.reading)};
}

// The strongest ridges that the user left unmarked in checked areas are examples of what is no edge.
void addCheckedBlanks(std::vector<Example>& examples, std::span<const Candidates> sample, float worth,
                      const Lesson& lesson) {
  std::vector<const Candidates::Piece*> blanks =
      piecesIn(sample, [](Marking marking) { return marking == Marking::Checked; });
  std::ranges::stable_sort(blanks, std::greater(), &Candidates::Piece::strength);
  blanks.resize(std::min(countOf(blanks), kMostBlanks));
  for (const Candidates::Piece* piece : blanks) {
    const float share = std::min(worth / static_cast<float>(blanks.size()), 0.5F);
    examples.push_back({.isEdge = false,
                        .pieces = {lesson.responsesOf({&piece->traits, 1}), Eigen::ArrayXf::Constant(1, share)},
                        .strength = piece->strength});
  }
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

// The detectors are bolder on some images than on others, so edges are judged against the image's best.
float priorBiasOf(std::span<const Candidates> sample) {
  float total = 0;
  float weights = 1e-6F;
  for (const Candidates& candidates : sample) {
    for (size_t link = 0; link < candidates.strengths.size(); ++link) {
      const float weight =
          candidates.markings[link] == Marking::Excluded ? 0 : square(square(candidates.strengths[link]));
      total += weight * candidates.strengths[link];
      weights += weight;
    }
  }
  return std::clamp(kPriorBias - kRelativeShare * logit(total / weights), kLeastPriorBias, kMostPriorBias);
}

// Logistic regression of the marks on their strength, with only the intercept free. A not-edge mark
// in an unwanted family is already explained, and says nothing about it.
float biasFrom(std::span<const Example> examples, const Families& families, float prior) {
  std::vector<float> weights;
  for (const Example& example : examples) {
    weights.push_back(example.pieces.weights.sum() *
                      (example.isEdge ? 1 : families.wanted(example.pieces.values).mean()));
  }
  float low = -4;
  float high = 4;
  while (high - low > 0.01F) {
    const float bias = (low + high) / 2;
    float slope = (prior - bias) / kBiasVariance;
    for (size_t i = 0; i < examples.size(); ++i) {
      const float sign = examples[i].isEdge ? 1 : -1;
      slope += weights[i] * sign * logistic(kBiasMargin - sign * (logit(examples[i].strength) + bias));
    }
    (slope > 0 ? low : high) = bias;
  }
  return low;
}

std::vector<Polyline> coursesOf(std::span<const Witness> witnesses, bool isEdge, int level) {
  std::vector<Polyline> lines;
  for (const Witness& witness : witnesses) {
    if (witness.isEdge == isEdge && !witness.isBulk) {
      lines.push_back(transformed(witness.reading->course, 1 / scaleOf(level)));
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

Lesson learn(const Model& model, Focus focus, const Guidance& guidance, std::span<const Candidates> sample,
             Stages stages) {
  Lesson lesson{.kinds = model.bank->kinds(),
                .focus = std::move(focus),
                .filters = model.filters,
                .families = {},
                .likeness = {},
                .dictionary = model.dictionary,
                .affinity = {}};
  std::vector<Example> examples;
  examples.reserve(guidance.witnesses.size() + kMostBlanks);
  for (const Witness& witness : guidance.witnesses) {
    examples.push_back(exampleOf(witness, lesson));
  }
  addCheckedBlanks(examples, sample, guidance.bulkWorth, lesson);
  const Samples curves = curvesIn(sample, lesson);
  if (stages.refitMixtures && curves.values.rows() >= kFewestPieces) {
    lesson.families = Families(curves, examples, columnsOf(lesson.filters));
    lesson.likeness = fitLikeness(curves, examples);
  }
  lesson.bias = biasFrom(examples, lesson.families, priorBiasOf(sample));
  if (stages.rebuildDictionary) {
    lesson.dictionary = rebuilt(std::move(lesson.dictionary), coursesOf(guidance.witnesses, true, lesson.focus.level),
                                coursesOf(guidance.witnesses, false, lesson.focus.level));
  }
  lesson.affinity = affinityOf(lesson.dictionary, model.sigmaSquared);
  return lesson;
}

}  // namespace limn
