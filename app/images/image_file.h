#pragma once

#include <QStringList>
#include <memory>
#include <optional>

#include "engine/core/tile_source.h"
#include "engine/measures/calibration.h"

namespace limn {

inline constexpr int kMostMegapixels = 200;
inline constexpr int kMostChannels = 64;

// What a file says about the size of its pixels.
struct ImageScale {
  std::optional<Calibration> measured;  // By an instrument, or on a map.
  std::optional<Calibration> printed;   // Right for a scan, but meaningless for a photograph.
};

class ImageFile : public TileSource {
 public:
  [[nodiscard]] virtual ImageScale scale() const = 0;
};

// By content, whatever the file's name. Throws FileError.
[[nodiscard]] std::shared_ptr<const ImageFile> openImage(const QString& path);

// Such as "*.png", for file dialogs.
[[nodiscard]] QStringList imageNamePatterns();

// For the readers: throws if a header promises more than the limits.
void refuseIfTooLarge(const QString& path, cv::Size size, int channels);

}  // namespace limn
