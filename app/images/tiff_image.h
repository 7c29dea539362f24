#pragma once

#include <QString>
#include <memory>

#include "engine/core/tile_source.h"

namespace limn {

[[nodiscard]] bool isTiff(const QString& path);

// The first page, upright, read from the file a window at a time. Throws FileError, also on reading.
[[nodiscard]] std::shared_ptr<const TileSource> openTiff(const QString& path);

}  // namespace limn
