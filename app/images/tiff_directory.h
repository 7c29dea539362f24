// What GDAL does not tell of a TIFF.
#pragma once

#include <QString>
#include <vector>

#include "app/images/orientation.h"

namespace limn {

struct TiffDirectory {
  Orientation orientation;
  std::vector<quint64> pages;  // The offsets of those that are like the first: no thumbnails, overviews or masks.
};

// Throws FileError.
[[nodiscard]] TiffDirectory directoryOf(const QString& path);

}  // namespace limn
