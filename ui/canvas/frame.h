#pragma once

#include <QImage>

#include "app/document/document.h"
#include "engine/measures/topology.h"
#include "engine/pipeline/result.h"
#include "ui/canvas/viewport.h"

namespace limn {

// Which of the engine's maps lies over the image.
struct MapChoice {
  enum class Kind { None, Probability, Uncertainty, Sweep };

  Kind kind = Kind::None;
  int sweep = 0;
};

// All that is drawn over the image. It can be drawn on any thread.
struct Frame {
  Viewport viewport;
  Setup setup;
  Curves curves;
  Curves selected;
  std::shared_ptr<const std::vector<Region>> regions;
  std::vector<TileMaps> maps;
  MapChoice choice;
};

[[nodiscard]] QImage drawFrame(const Frame& frame);

void drawAreas(QPainter& painter, const Viewport& viewport, std::span<const Area> areas, int checkedOpacity);

}  // namespace limn
