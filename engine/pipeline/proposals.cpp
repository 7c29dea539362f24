#include "engine/pipeline/proposals.h"

#include "engine/contours/arbitration.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr double kSameCurve = 2;  // Within this many pixels of its level, a curve is the same one.
constexpr double kShortestRemnant = 0.5;

}  // namespace

std::vector<Area> areasOn(const Snapshot& snapshot) {
  std::vector<Area> areas = snapshot.areas;
  std::erase_if(areas, [&snapshot](const Area& area) { return area.slice != snapshot.slice; });
  return areas;
}

std::vector<Curve> proposalsFrom(const std::map<std::string, Inference>& inferences, const Snapshot& snapshot,
                                 const std::stop_token& stop) {
  std::vector<Curve> curves;
  double widestReach = 0;
  for (const auto& [label, inference] : inferences) {
    std::vector<TileContours> contours;
    for (const TileBeliefs& tile : inference.tiles) {
      throwIfStopped(stop);
      contours.push_back(tile.contours(static_cast<float>(1 - snapshot.settings.sensitivity)));
    }
    const double reach = kSameCurve * scaleOf(inference.lesson->focus.level);
    widestReach = std::max(widestReach, reach);
    for (Contour& contour : stitched(contours, snapshot.image->size(), reach)) {
      curves.push_back({.points = std::move(contour.points),
                        .probability = std::round(1000 * contour.probability) / 1000,
                        .label = label,
                        .slice = snapshot.slice});
    }
  }
  const Zones zones(areasOn(snapshot));
  std::vector<Curve> proposals;
  for (Curve& curve : withoutRivals(std::move(curves), widestReach)) {
    for (const Polyline& part : zones.partsIn(Zones::Zone::Open, std::exchange(curve.points, {}))) {
      if (lengthOf(part) >= std::max(snapshot.settings.shortest, kShortestRemnant)) {
        Curve& proposal = proposals.emplace_back(curve);
        proposal.points = tidied(part);
        proposal.id = fingerprintOf(proposal.points, snapshot.slice);
      }
    }
  }
  return proposals;
}

}  // namespace limn
