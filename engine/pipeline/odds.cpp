#include "engine/pipeline/odds.h"

namespace limn {
namespace {

constexpr float kLikenessWeight = 0.15F;  // The filters are far from independent.
constexpr float kNeighbourShare = 0.3F;
constexpr float kEdgeCarry = 150;  // Pixels over which a mark's pull along its strand falls by e.
constexpr float kNotEdgeCarry = 2000;
constexpr float kEdgeTarget = 1;  // Marks pull their strand until its marked part has these log-odds.
constexpr float kNotEdgeTarget = 1.5F;
constexpr float kMostLift = 3;
constexpr float kPastJunction = 0.6F;

// A curve keeps to its family, even where another that runs along it spoils one piece's traits.
Eigen::ArrayXf pooledAlongStrands(const Eigen::ArrayXf& ofPieces, const Candidates& candidates) {
  Eigen::ArrayXf pooled = ofPieces;
  for (const Strand& strand : candidates.strands) {
    const int first = candidates.pieceOf[strand.front().link];
    const int last = candidates.pieceOf[strand.back().link];
    for (int piece = first; piece <= last; ++piece) {
      const float neighbours = ofPieces(std::max(piece - 1, first)) + ofPieces(std::min(piece + 1, last));
      pooled(piece) += kNeighbourShare * (neighbours - 2 * ofPieces(piece));
    }
  }
  return pooled;
}

bool pullsItsStrand(Marking marking) { return marking == Marking::Edge || marking == Marking::NotEdge; }

bool meetsAnEdge(const Candidates& candidates, std::span<const float> logOdds, Arc arriving, Arc leaving) {
  return std::ranges::any_of(candidates.graph.arcsFrom(candidates.graph.from(leaving)), [&](Arc other) {
    return other.link != arriving.link && other.link != leaving.link && logOdds[other.link] > 0;
  });
}

// Adds the pull of the strand's marks on the links that follow them.
void carryAlong(const Strand& strand, const Candidates& candidates, std::span<const float> logOdds,
                std::span<float> pulls) {
  float pull = 0;
  float markedTotal = 0;
  int marked = 0;
  for (size_t i = 0; i < strand.size(); ++i) {
    const int link = strand[i].link;
    const Marking marking = candidates.markings[link];
    if (pullsItsStrand(marking)) {
      markedTotal += logOdds[link];
      const float mean = markedTotal / static_cast<float>(++marked);
      pull = marking == Marking::Edge ? std::clamp(kEdgeTarget - mean, 0.0F, kMostLift)
                                      : std::min(-kNotEdgeTarget - mean, 0.0F);
      continue;
    }
    markedTotal = 0;
    marked = 0;
    if (pull != 0 && meetsAnEdge(candidates, logOdds, strand[i - 1], strand[i])) {
      pull *= kPastJunction;
    }
    pull *= 1 - static_cast<float>(candidates.graph.links[link].length) / (pull > 0 ? kEdgeCarry : kNotEdgeCarry);
    pulls[link] = pulls[link] * pull > 0 ? std::copysign(std::max(std::abs(pull), std::abs(pulls[link])), pull)
                                         : pulls[link] + pull;
  }
}

}  // namespace

std::vector<float> logOddsOf(const Candidates& candidates, const Lesson& lesson) {
  std::vector<Traits> traits(candidates.pieces.size());
  std::ranges::transform(candidates.pieces, traits.begin(), &Candidates::Piece::traits);
  const Eigen::ArrayXXf responses = responsesOf(traits, lesson.filters);
  const Eigen::ArrayXf likeness = kLikenessWeight * lesson.likeness.boundedLogRatio(responses) +
                                  lesson.trainedWeight * lesson.trained.boundedLogRatio(responses);
  const Eigen::ArrayXf wanted = pooledAlongStrands(lesson.families.wanted(responses), candidates);

  std::vector<float> logOdds(candidates.strengths.size());
  for (size_t link = 0; link < logOdds.size(); ++link) {
    const int piece = candidates.pieceOf[link];
    logOdds[link] = logit(wanted(piece) * logistic(logit(candidates.strengths[link]) + lesson.bias + likeness(piece)));
  }

  std::vector<float> pulls(logOdds.size());
  for (const Strand& strand : candidates.strands) {
    if (std::ranges::any_of(strand, [&](Arc arc) { return pullsItsStrand(candidates.markings[arc.link]); })) {
      carryAlong(strand, candidates, logOdds, pulls);
      carryAlong(reversed(strand), candidates, logOdds, pulls);
    }
  }
  std::ranges::transform(logOdds, pulls, logOdds.begin(), std::plus());
  return logOdds;
}

}  // namespace limn
