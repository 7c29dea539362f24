#include "engine/learning/guidance.h"

namespace limn {
namespace {

// Bulk decisions and checked areas each weigh at most this share of the marks that teach in full.
constexpr float kBulkShare = 0.4F;

}  // namespace

float TrainingMark::weight() const {
  return trust * static_cast<float>(std::min(std::sqrt((lengthOf(features->course) + 1) / kStrokeLength), 2.0));
}

Guidance guidanceFor(const std::string& label, std::span<const ReadMark> marks, std::vector<Area> areas) {
  Guidance guidance{.areas = std::move(areas)};
  std::vector<TrainingMark> bulk;
  float fullWeight = 0;
  float bulkWeight = 0;
  for (const ReadMark& read : marks) {
    const bool isEdge = read.mark.kind == MarkKind::Edge && read.mark.label == label;
    const bool isFull = read.mark.teaching == Teaching::Full;
    const Marking marking = isEdge ? Marking::Edge : isFull ? Marking::NotEdge : Marking::Hidden;
    guidance.constraints.push_back(
        {read.course(), boundsOf(read.course(), 1), marking, read.mark.exact && !isFull ? nullptr : read.features});
    if (read.features != nullptr && read.mark.teaching != Teaching::None) {
      (isFull ? fullWeight : bulkWeight) +=
          (isFull ? guidance.marks : bulk).emplace_back(read.features, isEdge, 1).weight();
    }
  }
  guidance.bulkWeight = fullWeight > 0 ? kBulkShare * fullWeight : bulkWeight + 1;
  for (TrainingMark& mark : bulk) {
    mark.trust = std::min(guidance.bulkWeight / bulkWeight, 1.0F);
    guidance.marks.push_back(mark);
  }
  return guidance;
}

}  // namespace limn
