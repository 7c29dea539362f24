// Images that Qt decodes, and the bridge between its pixels and the engine's.
#pragma once

#include <QFile>
#include <QImage>
#include <memory>

#include "app/images/image_file.h"

namespace limn {

// Upright, at its full depth, and over mid-grey where it is transparent. Throws FileError.
[[nodiscard]] std::shared_ptr<const ImageFile> decodeWithQt(QFile& file);

// These share the image's pixels.
[[nodiscard]] cv::Mat viewOf(QImage& image, int type);
[[nodiscard]] QImage viewOf(const cv::Mat& pixels, QImage::Format format);

}  // namespace limn
