#include "app/formats/exports.h"

#include "app/formats/files.h"
#include "app/formats/geojson.h"
#include "app/formats/png.h"
#include "app/images/qt_image.h"

namespace limn {
namespace {

void writeMask(const QString& path, const Annotation& annotation) {
  writePng(path, viewOf(maskOf(annotation.curves, annotation.imageSize), QImage::Format_Grayscale8));
}

void writeCurves(const QString& path, const Annotation& annotation) {
  FeatureCollection features;
  for (const Curve& curve : annotation.curves) {
    if (curve.isEdge() && curve.slice == 0) {
      features.addLine(curve.points, propertiesOf(curve));
    }
  }
  writeAtomically(path, std::move(features).text());
}

constexpr std::array<OutputFormat, 3> kFormats{{
    {".png", QT_TRANSLATE_NOOP("OutputFormat", "Mask"), writeMask},
    {".geojson", QT_TRANSLATE_NOOP("OutputFormat", "GeoJSON curves"), writeCurves},
    {kAnnotationSuffix, QT_TRANSLATE_NOOP("OutputFormat", "Limn annotation"), writeAnnotation},
}};

}  // namespace

std::span<const OutputFormat> outputFormats() { return kFormats; }

const OutputFormat& outputFormatOf(const QString& path) {
  QStringList suffixes;
  for (const OutputFormat& format : kFormats) {
    if (path.endsWith(format.suffix, Qt::CaseInsensitive)) {
      return format;
    }
    suffixes << format.suffix;
  }
  throw FileError(path, FileError::tr("the name must end in one of %1").arg(suffixes.join(", ")));
}

}  // namespace limn
