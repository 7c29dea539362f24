#include "app/formats/annotation_file.h"
#include "app/formats/files.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

QJsonObject headOf(const Annotation& annotation, const QString& path) {
  const Setup& setup = annotation.setup;
  QJsonArray classes;
  for (const EdgeClass& edgeClass : setup.classes) {
    classes.append(QJsonObject{{"name", QString::fromStdString(edgeClass.name)},
                               {"colour", edgeClass.colour.name()},
                               {"visible", edgeClass.visible},
                               {"locked", edgeClass.locked}});
  }
  const QString image = realFolderOf(annotation.imagePath).filePath(QFileInfo(annotation.imagePath).fileName());
  QJsonObject head{{"version", kAnnotationVersion},
                   {"image", QJsonObject{{"path", realFolderOf(path).relativeFilePath(image)},
                                         {"width", annotation.imageSize.width},
                                         {"height", annotation.imageSize.height}}},
                   {"settings", QJsonObject{{"sensitivity", setup.settings.sensitivity},
                                            {"shortest", setup.settings.shortest},
                                            {"denoise", setup.settings.denoise}}},
                   {"classes", classes},
                   {"curvesAreCurrent", annotation.curvesAreCurrent}};
  if (setup.calibration) {
    head["pixel"] = QJsonObject{{"width", setup.calibration->width},
                                {"height", setup.calibration->height},
                                {"unit", QString::fromStdString(setup.calibration->unit)}};
  }
  return head;
}

void addCurve(FeatureCollection& features, const Curve& curve) {
  QJsonObject properties = propertiesOf(curve);
  if (curve.teaching != Teaching::Full) {
    properties["teaching"] = kTeachingNames[static_cast<int>(curve.teaching)];
  }
  if (const std::optional<Stroke>& stroke = curve.stroke) {
    QJsonObject ofStroke = properties;
    ofStroke.remove("state");
    ofStroke.remove("probability");
    ofStroke["kind"] = curve.isEdge() ? "edge" : "not-edge";
    ofStroke["exact"] = stroke->exact;
    ofStroke["reach"] = stroke->reach;
    ofStroke["pinnedStart"] = stroke->pinned[0];
    ofStroke["pinnedEnd"] = stroke->pinned[1];
    features.addLine(stroke->points, ofStroke);
  }
  if (!curve.stroke || (curve.stroke->isSettled && !curve.stroke->exact)) {
    properties["kind"] = "curve";
    features.addLine(curve.points, properties);
  }
}

}  // namespace

QByteArray annotationText(const QString& path, const Annotation& annotation) {
  FeatureCollection features({{"limn", headOf(annotation, path)}});
  for (const Area& area : annotation.setup.areas) {
    features.addPolygon(area.outline,
                        {{"kind", "area"}, {"area", kAreaNames[static_cast<int>(area.kind)]}, {"slice", area.slice}});
  }
  for (const Curve& curve : annotation.curves) {
    addCurve(features, curve);
  }
  return std::move(features).text();
}

void requireReplaceable(const QString& path, cv::Size imageSize) {
  try {
    if (QFileInfo(path).size() > 0) {
      requireSize(readAnnotation(path), path, imageSize);
    }
  } catch (const Error& error) {
    throw Error(FileError::tr("%1, so it is not overwritten").arg(error.what()).toStdString());
  }
}

void writeAnnotation(const QString& path, const Annotation& annotation) {
  requireReplaceable(path, annotation.imageSize);
  writeAtomically(path, annotationText(path, annotation));
}

}  // namespace limn
