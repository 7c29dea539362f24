#pragma once

#include <QFile>

#include "app/images/orientation.h"

namespace limn {

// That in the EXIF data of an open JPEG, PNG or WebP. None if the data is absent or damaged.
[[nodiscard]] Orientation exifOrientationOf(QFile& file);

}  // namespace limn
