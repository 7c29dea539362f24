// Finding and reading the truth for an image.
#pragma once

#include <QHash>

#include "app/exchange/import.h"

namespace limn {

class TruthFolder {
 public:
  // Throws FileError.
  explicit TruthFolder(const QString& path);

  // STEM.SUFFIX, NAME.limn.json or STEM/K.SUFFIX; or else CVAT's annotations.xml; or none. Throws
  // FileError if it is unclear which is meant.
  [[nodiscard]] QStringList filesFor(const QString& image) const;
  // Those that have truth of their own.
  [[nodiscard]] QStringList stems() const;

 private:
  QMultiHash<QString, QString> byStem_;
  QString shared_;
};

// Each person's annotation. A mask is one that is done. Throws FileError.
[[nodiscard]] std::vector<Imported> annotationsIn(const QStringList& files, const ImageFile& image);

// Each person's edges on the first slice, with 255 on them. Throws FileError.
[[nodiscard]] std::vector<cv::Mat1b> masksIn(const QStringList& files, const ImageFile& image);

}  // namespace limn
