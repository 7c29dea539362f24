#include "app/images/image_file.h"

#include "app/formats/files.h"
#include "app/images/qt_image.h"
#include "app/images/tiff_image.h"

namespace limn {

std::shared_ptr<const ImageFile> openImage(const QString& path) {
  QFile file(path);
  openForReading(file);
  return isTiff(path) ? openTiff(path) : decodeWithQt(file);
}

QStringList imageNamePatterns() {
  return {"*.png", "*.jpg", "*.jpeg", "*.tif", "*.tiff", "*.bmp", "*.webp", "*.pbm", "*.pgm", "*.ppm"};
}

void refuseIfTooLarge(const QString& path, cv::Size size, int channels) {
  if (1e-6 * size.width * size.height > kMostMegapixels) {
    throw FileError(path, FileError::tr("its size, %1 x %2 pixels, is over the limit of %3 megapixels")
                              .arg(size.width)
                              .arg(size.height)
                              .arg(kMostMegapixels));
  }
  if (channels > kMostChannels) {
    throw FileError(path, FileError::tr("it has %1 channels, and the limit is %2").arg(channels).arg(kMostChannels));
  }
}

}  // namespace limn
