#pragma once

#include <QHash>
#include <QStringList>

namespace limn {

// The only files that are read with an image: its world file, NAME.prj, and GDAL's NAME.aux.xml,
// overviews and mask. Their names may be in any letter case, as they are on Windows.
// A Shapefile has its own.
class SideFiles {
 public:
  explicit SideFiles(const QString& image);

  // Absolute.
  [[nodiscard]] const QString& image() const { return image_; }
  // Those that exist, without the image.
  [[nodiscard]] QStringList paths() const { return found_.values(); }
  // The image or the side file that an absolute path stands for. Empty for any other.
  [[nodiscard]] QString find(const QString& path) const;

 private:
  QString image_;
  QHash<QString, QString> found_;  // By the path in lower case.
};

}  // namespace limn
