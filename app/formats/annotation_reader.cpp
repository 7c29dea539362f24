#include <map>

#include "app/formats/annotation_file.h"
#include "app/formats/files.h"
#include "app/formats/geojson.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

std::vector<EdgeClass> classesOf(const QJsonArray& list) {
  Setup setup{.classes = {}};
  for (const auto& entry : list) {
    const QJsonObject object = entry.toObject();
    const EdgeClass read{textIn(object, "name").toStdString(), QColor(textIn(object, "colour")),
                         flagIn(object, "visible", true), flagIn(object, "locked", false)};
    require(read.colour.isValid() && setup.classNamed(read.name) == nullptr && countOf(setup.classes) < kMostClasses,
            FileError::tr("there may be up to %1 classes, each with a colour and a name of its own").arg(kMostClasses));
    setup.classes.push_back(read);
  }
  return setup.classes;
}

Annotation headOf(const QJsonObject& head, const QDir& folder) {
  const int version = wholeNumberIn(head, "version", -1);
  require(version <= kAnnotationVersion,
          FileError::tr("it was saved by a newer version of Limn (format %1; this one reads up to %2)")
              .arg(version)
              .arg(kAnnotationVersion));
  const QJsonObject image = head["image"].toObject();
  const QJsonObject settings = head["settings"].toObject();
  require(!textIn(image, "path").isEmpty(), FileError::tr("it names no image"));
  Annotation annotation{.imagePath = QDir::cleanPath(folder.absoluteFilePath(textIn(image, "path"))),
                        .imageSize = {wholeNumberIn(image, "width", -1), wholeNumberIn(image, "height", -1)},
                        .curvesAreCurrent = flagIn(head, "curvesAreCurrent", true)};
  annotation.setup.classes = classesOf(head["classes"].toArray());
  annotation.setup.settings = {.sensitivity = numberIn(settings, "sensitivity", Settings().sensitivity,
                                                       Settings::kLeastSensitivity, Settings::kMostSensitivity),
                               .shortest = numberIn(settings, "shortest", 0, 0, Settings::kMostShortest),
                               .denoise = flagIn(settings, "denoise", Settings().denoise)};
  if (const QJsonObject pixel = head["pixel"].toObject(); !pixel.isEmpty()) {
    annotation.setup.calibration = {numberIn(pixel, "width", 0, 1e-30, 1e30), numberIn(pixel, "height", 0, 1e-30, 1e30),
                                    textIn(pixel, "unit").toStdString()};
  }
  return annotation;
}

class FeatureReader {
 public:
  explicit FeatureReader(Annotation head) : annotation_(std::move(head)) {}

  void add(const QJsonObject& feature) {
    const QJsonObject properties = feature["properties"].toObject();
    const QString kind = textIn(properties, "kind").trimmed().toLower();
    const bool isAnnotation = !annotation_.imagePath.isEmpty();
    if (kind == "curve" && isAnnotation) {
      addCurve(curveOf(feature));
    } else if (kind == "area" && isAnnotation) {
      annotation_.setup.areas.push_back({.kind = static_cast<AreaKind>(choiceIn(properties, "area", kAreaNames, -1)),
                                         .outline = outlineOf(feature),
                                         .slice = wholeNumberIn(properties, "slice", 0)});
    } else {
      require(kind == "edge" || kind == "not-edge",
              FileError::tr(R"(properties.kind must be "edge" or "not-edge", not "%1")").arg(kind.left(40)));
      for (Polyline& line : linesOf(feature)) {
        addStroke(std::move(line), kind == "edge" ? MarkKind::Edge : MarkKind::NotEdge, properties, isAnnotation);
      }
    }
  }

  Annotation finish() && {
    for (auto& [id, curve] : curves_) {
      annotation_.curves.push_back(std::move(curve));
    }
    if (annotation_.setup.classes.empty()) {
      annotation_.setup.classes = Setup().classes;
    }
    return std::move(annotation_);
  }

 private:
  void addStroke(Polyline line, MarkKind kind, const QJsonObject& properties, bool hasId) {
    require(++strokes_ <= kMostStrokes, FileError::tr("the limit is %1 strokes").arg(kMostStrokes));
    Curve curve =
        curveOf(Mark{.kind = kind,
                     .points = std::move(line),
                     .exact = flagIn(properties, "exact", false),
                     .reach = numberIn(properties, "reach", Mark::kDefaultReach, 1, Mark::kLargestReach),
                     .pinned = {flagIn(properties, "pinnedStart", false), flagIn(properties, "pinnedEnd", false)},
                     .label = labelIn(properties),
                     .slice = wholeNumberIn(properties, "slice", 0),
                     .teaching = teachingIn(properties),
                     .id = hasId && properties.contains("id") ? idIn(properties) : 0});
    while (curves_.contains(curve.id)) {
      ++curve.id;
    }
    keep(std::move(curve));
  }

  // A curve with a stroke's id is where that stroke settled.
  void addCurve(Curve curve) {
    const cv::Rect2d image(-1, -1, annotation_.imageSize.width + 2.0, annotation_.imageSize.height + 2.0);
    require(std::ranges::all_of(curve.points, [&image](Point point) { return image.contains(point); }),
            FileError::tr("the curve lies outside the image"));
    if (const auto old = curves_.find(curve.id); old != curves_.end()) {
      require(settles(curve, old->second), FileError::tr("another curve has the same id"));
      curve.stroke = old->second.stroke;
      curve.stroke->isSettled = true;
    }
    keep(std::move(curve));
  }

  void keep(Curve curve) {
    std::vector<EdgeClass>& classes = annotation_.setup.classes;
    if (curve.isEdge() && annotation_.setup.classNamed(curve.label) == nullptr) {
      require(countOf(classes) < kMostClasses, FileError::tr("the limit is %1 classes").arg(kMostClasses));
      classes.push_back({curve.label, classColour(countOf(classes))});
    }
    curves_.insert_or_assign(curve.id, std::move(curve));
  }

  Annotation annotation_;
  std::map<Fingerprint, Curve> curves_;
  int strokes_ = 0;
};

}  // namespace

Annotation readMarks(const QString& path) {
  const QJsonObject root = readFeatureCollection(path);
  int number = 0;
  try {
    FeatureReader reader(root.contains("limn") ? headOf(root["limn"].toObject(), realFolderOf(path))
                                               : Annotation{.setup = {.classes = {}}});
    const QJsonArray features = root["features"].toArray();
    for (const auto& feature : features) {
      ++number;
      reader.add(feature.toObject());
    }
    return std::move(reader).finish();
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

}  // namespace limn
