#pragma once

#include "ui/tools/selector.h"
#include "ui/tools/sweep.h"
#include "ui/tools/tracer.h"

namespace limn {

// One of each tool.
struct Toolbox {
  // `askForScale` is given the length in pixels of a line drawn over a scale bar.
  Toolbox(const std::vector<TileMaps>& maps, const std::function<void(const Polyline& outline)>& checkArea,
          const std::function<void(double pixels)>& askForScale);

  GestureTool edgePen;
  GestureTool notEdgePen;
  Sweep eraser;
  Sweep acceptor;
  Sweep rejector;
  Selector selector;
  Tracer tracer;
  GestureTool knife;
  GestureTool redrawer;
  GestureTool checker;
  GestureTool excluder;
  GestureTool limiter;
  GestureTool ruler;
};

}  // namespace limn
