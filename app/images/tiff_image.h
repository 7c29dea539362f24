#pragma once

#include "app/images/image_file.h"

namespace limn {

[[nodiscard]] bool isTiff(const QString& path);

// Upright, and read from the file a window at a time. Throws FileError, also on reading.
[[nodiscard]] std::shared_ptr<const ImageFile> openTiff(const QString& path);

}  // namespace limn
