#pragma once

#include <QStringList>
#include <memory>

#include "engine/core/tile_source.h"

namespace limn {

inline constexpr int kMostMegapixels = 200;
inline constexpr int kMostChannels = 64;

// By content, whatever the file's name. Throws FileError.
[[nodiscard]] std::shared_ptr<const TileSource> openImage(const QString& path);

// Such as "*.png", for file dialogs.
[[nodiscard]] QStringList imageNamePatterns();

// For the readers: throws if a header promises more than the limits.
void refuseIfTooLarge(const QString& path, cv::Size size, int channels);

}  // namespace limn
