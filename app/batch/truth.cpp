#include "app/batch/truth.h"

#include <QDir>

#include "app/exchange/readers.h"
#include "app/formats/annotation_file.h"
#include "engine/contours/masks.h"

namespace limn {
namespace {

bool isImageName(const QString& path) { return QDir::match(imageNamePatterns(), QFileInfo(path).fileName()); }

bool isBsdsName(const QString& path) { return path.endsWith(".mat", Qt::CaseInsensitive); }

QString stemOf(QString name) {
  if (name.endsWith(kAnnotationSuffix, Qt::CaseInsensitive)) {
    name.chop(QString(kAnnotationSuffix).size());
    return isImageName(name) ? QFileInfo(name).completeBaseName() : name;
  }
  return QFileInfo(name).completeBaseName();
}

}  // namespace

TruthFolder::TruthFolder(const QString& path) {
  if (!QDir(path).exists()) {
    throw FileError(path, FileError::tr("there is no such folder"));
  }
  for (const QFileInfo& entry :
       QDir(path).entryInfoList(importNamePatterns(), QDir::Files | QDir::AllDirs | QDir::NoDotAndDotDot)) {
    if (entry.fileName() == "annotations.xml") {
      shared_ = entry.filePath();
    } else if (!entry.fileName().endsWith(".aux.xml")) {
      byStem_.insert(entry.isDir() ? entry.fileName() : stemOf(entry.fileName()), entry.filePath());
    }
  }
}

QStringList TruthFolder::filesFor(const QString& image) const {
  QStringList found = byStem_.values(QFileInfo(image).completeBaseName());
  found.removeIf([&image](const QString& path) { return QFileInfo(path) == QFileInfo(image); });
  // An annotation lies beside its image, which is no truth.
  const auto isAnnotation = [](const QString& path) { return path.endsWith(".json", Qt::CaseInsensitive); };
  if (std::ranges::any_of(found, isAnnotation)) {
    found.removeIf(isImageName);
  }
  if (found.size() > 1) {
    found.sort();
    throw FileError(image,
                    FileError::tr("its truth could be %1; keep one, or put several people's in a folder of that stem")
                        .arg(found.join(FileError::tr(" or "))));
  }
  if (found.isEmpty() || !QFileInfo(found.front()).isDir()) {
    return found.isEmpty() && !shared_.isEmpty() ? QStringList{shared_} : found;
  }
  QStringList people;
  for (const QFileInfo& entry : QDir(found.front()).entryInfoList(importNamePatterns(), QDir::Files, QDir::Name)) {
    people << entry.filePath();
  }
  return people;
}

QStringList TruthFolder::stems() const { return byStem_.uniqueKeys(); }

std::vector<Imported> annotationsIn(const QStringList& files, const ImageFile& image) {
  std::vector<Imported> people;
  for (const QString& file : files) {
    if (!isBsdsName(file)) {
      people.push_back(importMarks(file, image));
      continue;
    }
    for (const cv::Mat1b& mask : masksIn({file}, image)) {
      Shapes shapes{.knownSlices = {0}};
      readMask(MemorySource(mask), 0, shapes);
      people.push_back(placedOn(image, std::move(shapes), file, {}));
    }
  }
  for (Imported& person : people) {
    for (const int slice : person.knownSlices) {
      person.annotation.setup.areas.push_back(wholeImage(image.size, slice));
    }
  }
  return people;
}

std::vector<cv::Mat1b> masksIn(const QStringList& files, const ImageFile& image) {
  std::vector<cv::Mat1b> masks;
  for (const QString& file : files) {
    naming(file, [&] {
      if (isBsdsName(file)) {
        std::ranges::copy(readBsds(file), std::back_inserter(masks));
      } else if (isImageName(file)) {
        masks.push_back(edgePixelsOf(*openImage(file)->slice()));
      } else {
        std::vector<Curve> curves = importMarks(file, image).annotation.curves;
        std::erase_if(curves, [](const Curve& curve) { return curve.slice != 0; });
        masks.push_back(maskOf(curves, image.size));
      }
      require(masks.back().size() == image.size, otherSize(masks.back().size(), image.size));
    });
  }
  return masks;
}

}  // namespace limn
