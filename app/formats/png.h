#pragma once

#include <QImage>

namespace limn {

// Atomically. Throws FileError.
void writePng(const QString& path, const QImage& image);

}  // namespace limn
