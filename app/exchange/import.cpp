#include "app/exchange/import.h"

#include <QDir>

#include "app/exchange/readers.h"
#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"
#include "app/formats/json.h"
#include "app/formats/zip.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

Shapes fromMasks(const QString& path, const ImageFile& image) {
  const std::shared_ptr<const ImageFile> masks = openImage(path);
  require(masks->size == image.size, otherSize(masks->size, image.size));
  Shapes shapes;
  for (int slice = 0; slice < masks->sliceCount(); ++slice) {
    readMask(*masks->slice(slice), masks->sliceCount() > 1 ? slice : Shapes::kNoSlice, shapes);
    shapes.knownSlices.insert(slice);
  }
  return shapes;
}

Shapes fromBsds(const QString& path, const ImageFile& image) {
  const std::vector<cv::Mat1b> people = readBsds(path);
  require(people.front().size() == image.size, otherSize(people.front().size(), image.size));
  Shapes shapes;
  readMask(MemorySource(people.front()), Shapes::kNoSlice, shapes);
  shapes.skipped[FileError::tr("people after the first")] = countOf(people) - 1;
  return shapes;
}

// ImageJ's, or CVAT's.
Shapes fromZip(const QString& path, const ImageFile& image, const ImportOptions& options) {
  const ZipReader zip(path, kMostImportedMegabytes);
  const QStringList names = zip.names();
  if (const qsizetype index = names.indexOf("annotations.xml"); index >= 0) {
    return readCvat(zip.contentsOf(index), image);
  }
  Shapes shapes;
  int count = 0;
  for (qsizetype index = 0; index < names.size(); ++index) {
    // macOS adds a hidden twin of each file.
    if (names[index].endsWith(".roi", Qt::CaseInsensitive) && !names[index].section('/', -1).startsWith("._")) {
      readRoi(zip.contentsOf(index), image, options.stacking, shapes);
      ++count;
    }
  }
  require(count > 0, FileError::tr("the archive holds neither ImageJ's .roi files nor CVAT's annotations.xml"));
  return shapes;
}

Imported fromJson(const QString& path, const ImageFile& image, const ImportOptions& options) {
  const JsonFile file(path);
  if (!isAnnotation(file)) {
    return placedOn(image, file.root().contains("shapes") ? readLabelme(file, image) : readGeoJson(file), path,
                    options);
  }
  return {fittedTo(image, annotationIn(file, path), path)};
}

}  // namespace

Imported importMarks(const QString& path, const ImageFile& image, const ImportOptions& options) {
  return naming(path, [&] {
    const QString suffix = QFileInfo(path).suffix().toLower();
    require(suffix != "csv" && suffix != "svg", FileError::tr("this format can be exported, but not imported"));
    Shapes shapes;
    if (suffix == "mat" || imageNamePatterns().contains("*." + suffix)) {
      shapes = suffix == "mat" ? fromBsds(path, image) : fromMasks(path, image);
    } else if (suffix == "gpkg" || suffix == "shp" || suffix == "dxf") {
      shapes = readGisLayers(path);
    } else if (suffix == "xml") {
      shapes = readCvat(readWhole(path, kMostImportedMegabytes), image);
    } else if (suffix == "zip") {
      shapes = fromZip(path, image, options);
    } else if (suffix == "roi") {
      readRoi(readWhole(path, kMostImportedMegabytes), image, options.stacking, shapes);
    } else {
      return fromJson(path, image, options);
    }
    return placedOn(image, std::move(shapes), path, options);
  });
}

QStringList importNamePatterns() {
  return QStringList{"*.json", "*.geojson", "*.gpkg", "*.shp", "*.dxf", "*.xml", "*.zip", "*.roi", "*.mat"} +
         imageNamePatterns();
}

}  // namespace limn
