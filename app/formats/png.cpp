#include "app/formats/png.h"

#include <QBuffer>

#include "app/formats/files.h"

namespace limn {

void writePng(const QString& path, const QImage& image) {
  constexpr int kQuickCompression = 70;
  QBuffer buffer;
  if (!image.save(&buffer, "png", kQuickCompression)) {
    throw FileError(path, FileError::tr("cannot encode the picture as PNG"));
  }
  writeAtomically(path, buffer.data());
}

}  // namespace limn
