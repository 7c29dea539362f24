#include "app/formats/annotation.h"

#include <QDir>
#include <map>

#include "app/formats/files.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

QJsonObject propertiesOf(const Mark& mark) {
  return {{"kind", mark.kind == MarkKind::Edge ? "edge" : "not-edge"},
          {"exact", mark.exact},
          {"reach", mark.reach},
          {"label", QString::fromStdString(mark.label)},
          {"slice", mark.slice}};
}

void addMarks(Annotation& annotation, const QJsonObject& feature, MarkKind kind) {
  const QJsonObject properties = feature["properties"].toObject();
  for (Polyline& line : linesOf(feature)) {
    annotation.marks.push_back({.kind = kind,
                                .points = std::move(line),
                                .exact = flagIn(properties, "exact", false),
                                .reach = numberIn(properties, "reach", Mark::kDefaultReach, 1, Mark::kLargestReach),
                                .label = textIn(properties, "label", kDefaultLabel).toStdString(),
                                .slice = wholeNumberIn(properties, "slice", 0)});
  }
}

void addCurve(Annotation& annotation, const QJsonObject& feature) {
  Curve curve = curveOf(feature);
  if (curve.state == CurveState::Drawn) {
    const int index = wholeNumberIn(feature["properties"].toObject(), "mark", -1);
    if (static_cast<size_t>(index) >= annotation.marks.size()) {
      throw Error(FileError::tr("a drawn curve must follow its mark").toStdString());
    }
    annotation.marks[index].settled.push_back(curve.points);
    curve.mark = annotation.marks[index].fingerprint();
  }
  annotation.curves.push_back(std::move(curve));
}

void addFeature(Annotation& annotation, const QJsonObject& feature) {
  const QString kind = textIn(feature["properties"].toObject(), "kind").trimmed().toLower();
  if (kind == "edge" || kind == "not-edge") {
    addMarks(annotation, feature, kind == "edge" ? MarkKind::Edge : MarkKind::NotEdge);
  } else if (kind == "curve" && !annotation.imagePath.isEmpty()) {
    addCurve(annotation, feature);
  } else {
    throw Error(
        FileError::tr(R"(properties.kind must be "edge" or "not-edge", not "%1")").arg(kind.left(40)).toStdString());
  }
  if (annotation.marks.size() > kMostMarks) {
    throw Error(FileError::tr("the limit is %1 marks").arg(kMostMarks).toStdString());
  }
}

Annotation headOf(const QJsonObject& head, const QDir& folder) {
  const int version = wholeNumberIn(head, "version", -1);
  if (version > kAnnotationVersion) {
    throw Error(FileError::tr("it was saved by a newer version of Limn (format %1; this one reads up to %2)")
                    .arg(version)
                    .arg(kAnnotationVersion)
                    .toStdString());
  }
  const QJsonObject image = head["image"].toObject();
  if (textIn(image, "path").isEmpty()) {
    throw Error(FileError::tr("it names no image").toStdString());
  }
  return {.imagePath = QDir::cleanPath(folder.absoluteFilePath(textIn(image, "path"))),
          .imageSize = {wholeNumberIn(image, "width", -1), wholeNumberIn(image, "height", -1)},
          .settings = {.sensitivity = numberIn(head["settings"].toObject(), "sensitivity", Settings().sensitivity,
                                               Settings::kLeastSensitivity, Settings::kMostSensitivity),
                       .denoise = flagIn(head["settings"].toObject(), "denoise", false)},
          .curvesAreCurrent = flagIn(head, "curvesAreCurrent", true)};
}

// With links resolved, so that ".." in a relative reference leads where the system takes it.
QDir folderOf(const QString& path) {
  const QDir folder = QFileInfo(path).absoluteDir();
  return folder.exists() ? QDir(folder.canonicalPath()) : folder;
}

}  // namespace

Annotation readMarks(const QString& path) {
  const QJsonObject root = readFeatureCollection(path);
  int number = 0;
  try {
    Annotation annotation = root.contains("limn") ? headOf(root["limn"].toObject(), folderOf(path)) : Annotation();
    for (const auto& feature : root["features"].toArray()) {
      ++number;
      addFeature(annotation, feature.toObject());
    }
    return annotation;
  } catch (const Error& error) {
    throw FileError(path, number == 0 ? error.what() : FileError::tr("feature %1: %2").arg(number).arg(error.what()));
  }
}

Annotation readAnnotation(const QString& path) {
  Annotation annotation = readMarks(path);
  if (annotation.imagePath.isEmpty()) {
    throw FileError(path, FileError::tr("this is not a Limn annotation"));
  }
  return annotation;
}

void requireSize(const Annotation& annotation, const QString& path, cv::Size imageSize) {
  if (!annotation.imagePath.isEmpty() && annotation.imageSize != imageSize) {
    throw FileError(path, FileError::tr("it was made on an image of %1 x %2 pixels, and this one has %3 x %4")
                              .arg(annotation.imageSize.width)
                              .arg(annotation.imageSize.height)
                              .arg(imageSize.width)
                              .arg(imageSize.height));
  }
}

void writeAnnotation(const QString& path, const Annotation& annotation) {
  if (QFileInfo(path).size() > 0) {
    try {
      std::ignore = readAnnotation(path);
    } catch (const Error& error) {
      throw Error(FileError::tr("%1, so it is not overwritten").arg(error.what()).toStdString());
    }
  }
  std::vector<QJsonObject> features;
  std::map<Fingerprint, int> markIndices;
  for (const Mark& mark : annotation.marks) {
    markIndices.emplace(mark.fingerprint(), features.size());
    features.push_back(featureOf(mark.points, propertiesOf(mark)));
  }
  for (const Curve& curve : annotation.curves) {
    QJsonObject properties = propertiesOf(curve);
    properties["kind"] = "curve";
    if (curve.state == CurveState::Drawn) {
      properties["mark"] = markIndices.at(curve.mark);
    }
    features.push_back(featureOf(curve.points, properties));
  }
  const QString imagePath = folderOf(annotation.imagePath).filePath(QFileInfo(annotation.imagePath).fileName());
  const QJsonObject image{{"path", folderOf(path).relativeFilePath(imagePath)},
                          {"width", annotation.imageSize.width},
                          {"height", annotation.imageSize.height}};
  const QJsonObject head{{"version", kAnnotationVersion},
                         {"image", image},
                         {"settings", QJsonObject{{"sensitivity", annotation.settings.sensitivity},
                                                  {"denoise", annotation.settings.denoise}}},
                         {"curvesAreCurrent", annotation.curvesAreCurrent}};
  writeAtomically(path, featureCollection({{"limn", head}}, features));
}

}  // namespace limn
