#pragma once

#include <QFile>
#include <QImage>

namespace limn {

[[nodiscard]] bool isPnm(QFile& file);

// With the file's own values, of which Qt would keep 8 bits. In a bitmap, white is 255. Throws FileError.
[[nodiscard]] QImage decodePnm(const QString& path);

}  // namespace limn
