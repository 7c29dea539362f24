#include "engine/pipeline/guidance.h"

namespace limn {
namespace {

constexpr double kOrdinaryLength = 50;
// Bulk decisions and checked areas are each worth at most this share of the marks that teach in full.
constexpr float kBulkShare = 0.4F;

// A stroke's pixels are far from independent.
float worthOf(const Reading& reading) {
  return static_cast<float>(std::min(std::sqrt(reading.length / kOrdinaryLength), 2.0));
}

Marking markingOf(const Mark& mark, bool isEdge) {
  if (isEdge) {
    return Marking::Edge;
  }
  return mark.teaching == Teaching::Full   ? Marking::NotEdge
         : mark.teaching == Teaching::Bulk ? Marking::Blank
                                           : Marking::Ignored;
}

}  // namespace

Guidance guidanceFor(const std::string& label, std::span<const ReadMark> marks, std::vector<Area> areas) {
  Guidance guidance{.witnesses = {}, .constraints = {}, .areas = std::move(areas)};
  float fullWorth = 0;
  float bulkWorth = 0;
  for (const ReadMark& read : marks) {
    const bool isEdge = read.mark.kind == MarkKind::Edge && read.mark.label == label;
    const bool isFull = read.mark.teaching == Teaching::Full;
    guidance.constraints.push_back(
        {read.course(), boundsOf(read.course(), 1), markingOf(read.mark, isEdge), isFull ? read.reading : nullptr});
    if (read.reading != nullptr && read.mark.teaching != Teaching::None) {
      guidance.witnesses.push_back(
          {.reading = read.reading, .isEdge = isEdge, .worth = worthOf(*read.reading), .isBulk = !isFull});
      (isFull ? fullWorth : bulkWorth) += guidance.witnesses.back().worth;
    }
  }
  guidance.bulkWorth = fullWorth > 0 ? kBulkShare * fullWorth : 1;
  for (Witness& witness : guidance.witnesses) {
    witness.worth *= witness.isBulk ? std::min(guidance.bulkWorth / bulkWorth, 1.0F) : 1;
  }
  return guidance;
}

}  // namespace limn
