#pragma once

#include <QImage>
#include <stop_token>
#include <vector>

#include "engine/core/tile_source.h"

namespace limn {

// An image as the screen shows it: stretched to its range, at full size and at each halving.
struct Picture {
  std::vector<QImage> levels;
};

// Reads every pixel, so it also finds any damage. Throws Error.
[[nodiscard]] Picture pictureOf(const TileSource& image, const std::stop_token& stop = {});

}  // namespace limn
