// GeoJSON as a GIS and QuPath read and write it, and plain files of marks.

#include "app/exchange/readers.h"
#include "app/exchange/writers.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

constexpr int kDeepestCollection = 8;

QString labelOf(const QJsonObject& properties, Shapes& shapes) {
  const QJsonValue classification = properties["classification"];
  for (const QJsonValue& value :
       {properties["label"], properties["class"], classification, classification["name"], classification["names"][0]}) {
    QString label = value.isString() || value.isDouble() ? value.toVariant().toString().trimmed() : QString();
    if (!label.isEmpty()) {
      if (const QJsonValue rgb = classification["color"]; rgb.isArray()) {
        shapes.colours[label.toStdString()] = QColor(qRgb(rgb[0].toInt(), rgb[1].toInt(), rgb[2].toInt()));
      }
      return label;
    }
  }
  return {};
}

void addGeometry(const QJsonObject& geometry, const QJsonObject& properties, Shapes& shapes, int depth = 0) {
  const QString type = geometry["type"].toString();
  const int slice = geometry.contains("plane") && !properties.contains("slice")
                        ? std::max(wholeNumberIn(geometry["plane"].toObject(), "z", 0),
                                   wholeNumberIn(geometry["plane"].toObject(), "t", 0))
                    : properties["slice"].isDouble() ? wholeNumberIn(properties, "slice", 0)
                                                     : Shapes::kNoSlice;
  const auto addLines = [&](const QJsonArray& lines) {
    for (const auto& line : lines) {
      shapes.add(lineOf(line), type.endsWith("Polygon"), labelOf(properties, shapes), slice,
                 properties["state"].toString(), properties["probability"].toDouble(1));
    }
  };
  const QJsonArray coordinates = geometry["coordinates"].toArray();
  if (type == "LineString") {
    addLines({QJsonValue(coordinates)});
  } else if (type == "MultiLineString" || type == "Polygon") {
    addLines(coordinates);
  } else if (type == "MultiPolygon") {
    std::for_each(coordinates.begin(), coordinates.end(),
                  [&addLines](const QJsonValue& rings) { addLines(rings.toArray()); });
  } else if (type == "GeometryCollection" && depth < kDeepestCollection) {
    for (const auto& part : geometry["geometries"].toArray()) {
      addGeometry(part.toObject(), properties, shapes, depth + 1);
    }
  } else {
    ++shapes.skipped[type.isEmpty() ? FileError::tr("features with no geometry") : type];
  }
}

}  // namespace

Shapes readGeoJson(const JsonFile& file) {
  const QJsonObject& root = file.root();
  Shapes shapes{.system = root["crs"]["properties"]["name"].toString().toStdString()};
  shapes.coordinates = root["space"] == "pixel"                           ? Coordinates::Pixel
                       : root["space"] == "map" || !shapes.system.empty() ? Coordinates::Map
                                                                          : Coordinates::Automatic;
  int strokes = 0;
  int others = 0;
  const auto add = [&](const QJsonObject& feature) {
    if (kindOf(feature).isEmpty()) {
      addGeometry(feature.contains("geometry") ? feature["geometry"].toObject() : feature,
                  feature["properties"].toObject(), shapes);
      ++others;
    } else {
      for (const Mark& mark : marksIn(feature, strokes)) {
        shapes.curves.emplace_back(curveOf(mark)).slice =
            feature["properties"]["slice"].isDouble() ? mark.slice : Shapes::kNoSlice;
      }
    }
    // Among strokes, one with no kind could as well have been meant as a not-edge.
    require(strokes == 0 || others == 0,
            FileError::tr(R"(properties.kind must be "edge" or "not-edge" in every feature or in none)"));
  };
  if (root["features"].isArray()) {
    file.forEachFeature(add);
  } else {
    require(root.contains("geometry") || root.contains("coordinates") || root.contains("geometries"),
            FileError::tr("this is not a GeoJSON FeatureCollection, nor a labelme file"));
    add(root);
  }
  return shapes;
}

void writeGeoJson(Export& job) {
  QJsonObject members{{"space", job.map() != nullptr ? "map" : "pixel"}};
  if (job.map() != nullptr && !job.map()->system().empty()) {
    members["crs"] =
        QJsonObject{{"type", "name"}, {"properties", QJsonObject{{"name", shortNameOf(job.map()->system())}}}};
  }
  FeatureCollection features(members);
  for (const Curve& curve : job.curves) {
    QJsonObject properties = propertiesOf(curve);
    QByteArray plane;
    if (job.map() == nullptr) {  // For QuPath.
      const QColor colour = job.colourOf(curve);
      properties["objectType"] = "annotation";
      properties["classification"] = QJsonObject{{"name", properties["label"]},
                                                 {"color", QJsonArray{colour.red(), colour.green(), colour.blue()}}};
      if (job.isStack()) {
        const auto [depth, time] = job.image.acquisition.placeOf(curve.slice);
        plane = R"(,"plane":)" + compact({{"c", -1}, {"z", depth}, {"t", time}});
      }
    }
    features.addLine(job.placed(curve.points), properties, plane);
  }
  writeAtomically(job.path, std::move(features).text());
}

}  // namespace limn
