#include "engine/graph/arbitration.h"

#include "engine/core/line_index.h"
#include "engine/core/numbers.h"

namespace limn {

std::vector<Curve> withoutRivals(std::vector<Curve> proposals, double reach) {
  if (std::ranges::all_of(proposals, [&](const Curve& curve) { return curve.label == proposals.front().label; })) {
    return proposals;
  }
  std::ranges::stable_sort(proposals, std::greater(), &Curve::probability);
  std::vector<Curve> winners;
  LineIndex index;
  for (const Curve& curve : proposals) {
    const auto isTaken = [&](Point point) {
      return std::ranges::any_of(index.near(boundsOf({point}, reach)), [&](LineIndex::Key key) {
        return winners[key].label != curve.label && distanceTo(winners[key].points, point) < reach;
      });
    };
    for (Polyline& part : stretchesAvoiding(curve.points, isTaken, 5 * reach)) {
      index.insert(winners.size(), part);
      winners.push_back(curve);
      winners.back().points = std::move(part);
    }
  }
  return winners;
}

}  // namespace limn
