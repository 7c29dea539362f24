#pragma once

#include "app/images/image_file.h"

namespace limn {

// openImage, without what libpng prints by itself: a failure is to be one line, and Limn's own.
[[nodiscard]] std::shared_ptr<const ImageFile> openImageQuietly(const QString& path);

}  // namespace limn
