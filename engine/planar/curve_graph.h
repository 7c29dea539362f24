// One class's curves on one slice, as the planar graph that tools, measurements and exports read. It follows from the
// curves, which stay as the user and the engine gave them.
#pragma once

#include "engine/core/area.h"
#include "engine/core/curve_store.h"
#include "engine/planar/pin.h"
#include "engine/planar/stringing.h"

namespace limn {

// All that a graph depends on, besides its curves.
struct GraphSetting {
  cv::Size image;
  Form form = Form::Lines;
  std::vector<Area> areas{};
  std::vector<Pin> pins{};  // Of this class and slice.

  bool operator==(const GraphSetting&) const = default;
};

struct CurveGraph : PlanarGraph {
  GraphSetting setting;
  Curves sources;           // The user's before proposals, and longer ones first.
  std::vector<Path> paths;  // One for each whole curve.

  // Only if it has curves.
  [[nodiscard]] const std::string& label() const { return sources.front()->label; }
  [[nodiscard]] const CurvePtr& sourceOf(Arc arc) const { return sources[edges[arc.link].source]; }
  [[nodiscard]] Curves partsOf(const Path& path) const;
  // One for each path. It has the state of its surest part, and that part's id unless an earlier one has.
  [[nodiscard]] std::vector<Curve> wholeCurves() const;
};

// The same in whatever order the curves come. Throws Stopped if asked to stop.
[[nodiscard]] CurveGraph graphOf(Curves curves, GraphSetting setting, const std::stop_token& stop = {});

}  // namespace limn
