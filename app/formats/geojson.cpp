#include "app/formats/geojson.h"

#include <QJsonDocument>
#include <QStringDecoder>

#include "app/formats/files.h"

namespace limn {
namespace {

constexpr int kHexadecimal = 16;

Error problem(const QString& text) { return Error{text.toStdString()}; }

bool isAbsent(const QJsonValue& value) { return value.isUndefined() || value.isNull(); }

Point pointOf(const QJsonValue& position) {
  const Point point(position[0].toDouble(NAN), position[1].toDouble(NAN));
  if (!(std::abs(point.x) <= kLargestCoordinate && std::abs(point.y) <= kLargestCoordinate)) {
    throw problem(FileError::tr("each position must be two numbers, x and y in pixels"));
  }
  return point;
}

Polyline lineOf(const QJsonValue& positions) {
  Polyline line;
  for (const auto& position : positions.toArray()) {
    line.push_back(pointOf(position));
  }
  if (line.empty()) {
    throw problem(FileError::tr("a line has no points"));
  }
  return line;
}

QByteArray compact(const QJsonObject& object) { return QJsonDocument(object).toJson(QJsonDocument::Compact); }

}  // namespace

QJsonObject readFeatureCollection(const QString& path) {
  QFile file(path);
  openForReading(file);
  if (file.size() > qint64{kMostJsonMegabytes} << 20) {
    throw FileError(path, FileError::tr("the file is over the limit of %1 MB").arg(kMostJsonMegabytes));
  }
  const QByteArray bytes = file.readAll();
  QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
  const QByteArray text = QString(decoder(bytes)).toUtf8();
  if (decoder.hasError()) {
    throw FileError(path, FileError::tr("this is not UTF-8 text"));
  }
  QJsonParseError error{};
  QJsonObject root = QJsonDocument::fromJson(text, &error).object();
  if (error.error != QJsonParseError::NoError) {
    throw FileError(path, FileError::tr("the JSON is damaged at line %1 (%2)")
                              .arg(text.left(error.offset).count('\n') + 1)
                              .arg(error.errorString()));
  }
  if (root.value("type") != "FeatureCollection" || !root.value("features").isArray()) {
    throw FileError(path, FileError::tr("this is not a GeoJSON FeatureCollection"));
  }
  return root;
}

QByteArray featureCollection(const QJsonObject& members, const std::vector<QJsonObject>& features) {
  QJsonObject head = members;
  head["type"] = "FeatureCollection";
  QByteArray text = compact(head).chopped(1) + ",\"features\":[";
  for (const QJsonObject& feature : features) {
    text += (&feature == features.data() ? "\n" : ",\n") + compact(feature);
  }
  return text + "\n]}\n";
}

std::vector<Polyline> linesOf(const QJsonObject& feature) {
  const QString type = feature["geometry"]["type"].toString();
  const QJsonValue coordinates = feature["geometry"]["coordinates"];
  if (type == "Point") {
    return {Polyline{pointOf(coordinates)}};
  }
  if (type == "LineString") {
    return {lineOf(coordinates)};
  }
  if (type != "MultiLineString" || coordinates.toArray().isEmpty()) {
    throw problem(FileError::tr("its geometry must be a LineString, a MultiLineString or a Point"));
  }
  std::vector<Polyline> lines;
  for (const auto& positions : coordinates.toArray()) {
    lines.push_back(lineOf(positions));
  }
  return lines;
}

QJsonObject featureOf(const Polyline& line, const QJsonObject& properties) {
  QJsonArray positions;
  for (const Point point : line) {
    positions.append(QJsonArray{point.x, point.y});
  }
  const bool isDot = line.size() == 1;
  const QJsonObject geometry{{"type", isDot ? "Point" : "LineString"},
                             {"coordinates", isDot ? positions.at(0) : positions}};
  return {{"type", "Feature"}, {"geometry", geometry}, {"properties", properties}};
}

QJsonObject propertiesOf(const Curve& curve) {
  return {{"id", QString::number(curve.id, kHexadecimal)},
          {"state", curve.state == CurveState::Drawn ? "drawn" : "proposed"},
          {"probability", std::round(curve.probability * 1000.0) / 1000},
          {"label", QString::fromStdString(curve.label)},
          {"slice", curve.slice}};
}

Curve curveOf(const QJsonObject& feature) {
  const QJsonObject properties = feature["properties"].toObject();
  const QString state = textIn(properties, "state");
  const std::vector<Polyline> lines = linesOf(feature);
  bool hasId = false;
  const Fingerprint id = textIn(properties, "id").toULongLong(&hasId, kHexadecimal);
  if (!hasId || (state != "drawn" && state != "proposed") || lines.size() != 1 || lines.front().size() < 2) {
    throw problem(FileError::tr("a curve must be one line with an id and a known state"));
  }
  return {.id = id,
          .state = state == "drawn" ? CurveState::Drawn : CurveState::Proposed,
          .points = lines.front(),
          .probability = static_cast<float>(numberIn(properties, "probability", 1, 0, 1)),
          .label = textIn(properties, "label", kDefaultLabel).toStdString(),
          .slice = wholeNumberIn(properties, "slice", 0)};
}

double numberIn(const QJsonObject& object, const QString& key, double fallback, double least, double most) {
  const double number = isAbsent(object[key]) ? fallback : object[key].toDouble(NAN);
  if (!(number >= least && number <= most)) {
    throw problem(FileError::tr("\"%1\" must be a number from %2 to %3").arg(key).arg(least).arg(most));
  }
  return number;
}

int wholeNumberIn(const QJsonObject& object, const QString& key, int fallback) {
  const int number = isAbsent(object[key]) ? fallback : object[key].toInt(-1);
  if (number < 0) {
    throw problem(FileError::tr("\"%1\" must be a whole number, 0 or more").arg(key));
  }
  return number;
}

bool flagIn(const QJsonObject& object, const QString& key, bool fallback) {
  if (!isAbsent(object[key]) && !object[key].isBool()) {
    throw problem(FileError::tr("\"%1\" must be true or false").arg(key));
  }
  return object[key].toBool(fallback);
}

QString textIn(const QJsonObject& object, const QString& key, const QString& fallback) {
  if (!isAbsent(object[key]) && !object[key].isString()) {
    throw problem(FileError::tr("\"%1\" must be text").arg(key));
  }
  return object[key].toString(fallback);
}

}  // namespace limn
