#include "app/document/tidying.h"

#include "app/document/mending.h"
#include "app/formats/topology.h"

namespace limn {

std::map<std::string, Changes> tidyingOf(const Frozen& frozen, const cv::Rect2d& box, TidyLimits limits,
                                         const std::stop_token& stop) {
  const Setup& setup = frozen.head.setup;
  const Curves near = frozen.sheet().shownNear(boundsOf({box.tl(), box.br()}, limits.gap + limits.spur), setup);
  std::map<std::string, Changes> all;
  for (const CurveGraph& graph : graphsOf(near, frozen.slice, frozen.outline(), stop)) {
    if (setup.classNamed(graph.label())->takesEdits()) {
      Repairs repairs = repairsOf(graph, limits, [&box](Point end) { return box.contains(end); });
      Changes& changes = all[graph.label()];
      changes.added = std::move(repairs.bridges);
      std::ranges::transform(repairs.spurs, std::back_inserter(changes.removed),
                             [&graph](const Path& spur) { return graph.pointsAlong(spur); });
    }
  }
  return all;
}

Edit tidy(const Document& document, const cv::Rect2d& box, TidyLimits limits) {
  Edit edit{Edits::tr("Tidy")};
  for (const auto& [label, changes] : tidyingOf(document.state(), box, limits, document.stop())) {
    strikeOut(edit, document, label, changes.removed, Teaching::None);
    for (const Polyline& bridge : changes.added) {
      addNew(edit, document,
             {.state = CurveState::Drawn, .points = rounded(bridge), .label = label, .teaching = Teaching::None});
    }
  }
  return edit;
}

}  // namespace limn
