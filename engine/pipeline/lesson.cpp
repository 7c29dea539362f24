#include "engine/pipeline/lesson.h"

namespace limn {
namespace {

constexpr float kLeastStrength = 0.3F;  // Weaker or shorter pieces say little about the image's curves.
constexpr int kLeastLength = 12;
constexpr int kMostPieces = 256;
constexpr int kMostWitnesses = 200;
constexpr int kMostBlanks = 12;
constexpr int kFewestPieces = 4;
constexpr float kExemplarSay = 2;  // Over that of the focus that came with them.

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
  return {.values = responsesOf(traits, lesson.filters), .weights = weights};
}

Example exampleOf(const Witness& witness, const Lesson& lesson) {
  const std::vector<Traits>& pieces = witness.reading->pieces.at(lesson.focus.level);
  const float share = witness.worth / static_cast<float>(pieces.size());
  return {.isEdge = witness.isEdge,
          .pieces = {responsesOf(pieces, lesson.filters), Eigen::ArrayXf::Constant(countOf(pieces), share)},
          .strength = lesson.focus.strengthOf(*witness.reading)};
}

// The strongest ridges that the user left unmarked in checked areas are examples of what is no edge.
std::vector<Exemplar> checkedBlanks(std::span<const Candidates> sample, float worth, const Focus& focus) {
  std::vector<const Candidates::Piece*> pieces =
      piecesIn(sample, [](Marking marking) { return marking == Marking::Checked; });
  std::ranges::stable_sort(pieces, std::greater(), &Candidates::Piece::strength);
  pieces.resize(std::min(countOf(pieces), kMostBlanks));
  std::vector<Exemplar> blanks;
  for (const Candidates::Piece* piece : pieces) {
    Exemplar& blank = blanks.emplace_back(false, std::min(worth / static_cast<float>(pieces.size()), 0.5F));
    blank.reading.heights.assign(focus.weights.size(), piece->strength);
    blank.reading.pieces.fill({piece->traits});
  }
  return blanks;
}

// They come to be worth at most `most` in all.
void addWitnesses(std::vector<Witness>& witnesses, std::span<const Exemplar> exemplars, float most) {
  float total = 0;
  for (const Exemplar& exemplar : exemplars) {
    total += exemplar.worth;
  }
  for (const Exemplar& exemplar : exemplars) {
    witnesses.push_back({.reading = &exemplar.reading,
                         .isEdge = exemplar.isEdge,
                         .worth = exemplar.worth * std::min(most / total, 1.0F),
                         .isBulk = exemplar.reading.course.empty()});
  }
}

// An even selection, in which each stands for those of its kind that are left out.
std::vector<Witness> atMost(int count, std::span<const Witness> witnesses) {
  std::array<int, 2> steps{};
  for (const int isEdge : {0, 1}) {
    steps.at(isEdge) = std::max(
        divideUp(static_cast<int>(std::ranges::count(witnesses, isEdge == 1, &Witness::isEdge)), count / 2), 1);
  }
  std::array<int, 2> seen{};
  std::array<size_t, 2> last{};
  std::vector<Witness> chosen;
  for (const Witness& witness : witnesses) {
    if (const int kind = witness.isEdge ? 1 : 0; seen.at(kind)++ % steps.at(kind) == 0) {
      last.at(kind) = chosen.size();
      chosen.push_back(witness);
    } else {
      chosen[last.at(kind)].worth += witness.worth;
    }
  }
  return chosen;
}

Experience experienceOf(std::span<const Witness> witnesses, const Lesson& lesson) {
  Experience experience{.focus = lesson.focus, .bias = lesson.bias};
  for (const Witness& witness : atMost(Experience::kMostExemplars, witnesses)) {
    experience.exemplars.push_back(exemplarOf(*witness.reading, witness.isEdge, witness.worth));
    experience.worth += witness.worth;
  }
  return experience;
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

Eigen::ArrayXXf responsesOf(std::span<const Traits> pieces, std::span<const Filter> filters) {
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

Lesson learn(const Model& model, const std::optional<Experience>& experience, Focus focus, const Guidance& guidance,
             std::span<const Candidates> sample, Stages stages) {
  const Fit* fit = experience && experience->fit && experience->fit->level == focus.level ? &*experience->fit : nullptr;
  Lesson lesson{.kinds = model.bank->kinds(),
                .focus = std::move(focus),
                .filters = model.filters,
                .families = {},
                .likeness = {},
                .dictionary = fit != nullptr ? fit->dictionary : model.dictionary,
                .affinity = {},
                .trained = fit != nullptr ? fit->likeness : Likeness(),
                .trainedWeight = fit != nullptr ? fit->likenessWeight : 0,
                .taught = {}};
  std::vector<Witness> witnesses = atMost(kMostWitnesses, guidance.witnesses);
  const std::vector<Exemplar> blanks = checkedBlanks(sample, guidance.bulkWorth, lesson.focus);
  addWitnesses(witnesses, blanks, guidance.bulkWorth);
  const size_t ownCount = witnesses.size();
  if (experience) {
    addWitnesses(witnesses, experience->exemplars, kExemplarSay * experience->say());
  }
  std::vector<Example> examples;
  examples.reserve(witnesses.size());
  for (const Witness& witness : witnesses) {
    examples.push_back(exampleOf(witness, lesson));
  }

  const Samples curves = curvesIn(sample, lesson);
  if (stages.refitMixtures && curves.values.rows() >= kFewestPieces) {
    lesson.families = Families(curves, examples, columnsOf(lesson.filters));
    lesson.likeness = fitLikeness(curves, examples);
  }
  // An earlier bias already allows for its exemplars. It is not judged against this image's best
  // edges, since this image may have none.
  lesson.bias = biasFrom(std::span(examples).first(ownCount), lesson.families,
                         experience ? experience->bias : priorBiasOf(sample));
  const std::vector<Polyline> edges = coursesOf(witnesses, true, lesson.focus.level);
  const std::vector<Polyline> notEdges = coursesOf(witnesses, false, lesson.focus.level);
  if (stages.rebuildDictionary && !(edges.empty() && notEdges.empty())) {
    lesson.dictionary = rebuilt(std::move(lesson.dictionary), edges, notEdges);
  }
  lesson.affinity = affinityOf(lesson.dictionary, fit != nullptr ? fit->sigmaSquared : model.sigmaSquared);
  lesson.taught = experienceOf(std::span(witnesses).first(ownCount), lesson);
  return lesson;
}

}  // namespace limn
