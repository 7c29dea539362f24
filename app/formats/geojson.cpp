#include "app/formats/geojson.h"

#include <QJsonDocument>
#include <QStringDecoder>
#include <charconv>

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

FeatureCollection::FeatureCollection(QJsonObject members) {
  members["type"] = "FeatureCollection";
  text_ = compact(members).chopped(1) + R"(,"features":[)";
}

void FeatureCollection::addLine(const Polyline& line, const QJsonObject& properties) {
  line.size() == 1 ? add("Point", 0, line, properties) : add("LineString", 1, line, properties);
}

void FeatureCollection::addPolygon(const Polyline& outline, const QJsonObject& properties) {
  add("Polygon", 2, outline, properties);
}

// Positions are nearly all of a large file, and as QJsonArrays they take ten times as long to write.
void FeatureCollection::add(const char* type, int depth, const Polyline& points, const QJsonObject& properties) {
  text_.append(text_.endsWith('[') ? "\n" : ",\n")
      .append(R"({"type":"Feature","properties":)")
      .append(compact(properties));
  text_.append(R"(,"geometry":{"type":")").append(type).append(R"(","coordinates":)").append(depth, '[');
  for (const Point point : points) {
    for (const auto& [before, value] : {std::pair('[', point.x), {',', point.y}}) {
      std::array<char, 32> digits{};
      text_.append(before).append(digits.data(),
                                  std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
    }
    text_.append("],");
  }
  text_.chop(1);
  text_.append(depth, ']').append("}}");
}

void require(bool condition, const QString& problem) {
  if (!condition) {
    throw Error(problem.toStdString());
  }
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

Polyline outlineOf(const QJsonObject& feature) {
  const QJsonArray rings = feature["geometry"]["coordinates"].toArray();
  Polyline outline = feature["geometry"]["type"] == "Polygon" && rings.size() == 1 ? lineOf(rings[0]) : Polyline();
  require(outline.size() > 3 && outline.front() == outline.back(),
          FileError::tr("an area must be a Polygon of one closed ring"));
  return outline;
}

QJsonObject propertiesOf(const Curve& curve) {
  return {{"id", QString::number(curve.id, kHexadecimal)},
          {"state", kStateNames[static_cast<int>(curve.state)]},
          {"probability", std::round(curve.probability * 1000.0) / 1000},
          {"label", QString::fromStdString(curve.label)},
          {"slice", curve.slice}};
}

Curve curveOf(const QJsonObject& feature) {
  const QJsonObject properties = feature["properties"].toObject();
  std::vector<Polyline> lines = linesOf(feature);
  if (lines.size() != 1 || lines.front().size() < 2) {
    throw problem(FileError::tr("a curve must be one line"));
  }
  return {.id = idIn(properties),
          .state = static_cast<CurveState>(choiceIn(properties, "state", kStateNames, -1)),
          .points = std::move(lines.front()),
          .probability = static_cast<float>(numberIn(properties, "probability", 1, 0, 1)),
          .label = labelIn(properties),
          .slice = wholeNumberIn(properties, "slice", 0),
          .teaching = teachingIn(properties)};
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

int choiceIn(const QJsonObject& object, const QString& key, const QStringList& names, int fallback) {
  const auto index = isAbsent(object[key]) ? fallback : names.indexOf(object[key].toString());
  if (index < 0) {
    throw problem(FileError::tr("\"%1\" must be one of %2").arg(key, names.join(", ")));
  }
  return static_cast<int>(index);
}

Fingerprint idIn(const QJsonObject& properties) {
  bool isValid = false;
  const Fingerprint id = textIn(properties, "id").toULongLong(&isValid, kHexadecimal);
  if (!isValid) {
    throw problem(FileError::tr("\"id\" must be up to 16 hexadecimal digits"));
  }
  return id;
}

std::string labelIn(const QJsonObject& properties) {
  // Tables and GIS layers often number their classes.
  const QString label =
      (properties["label"].isDouble() ? properties["label"].toVariant().toString() : textIn(properties, "label"))
          .trimmed();
  return label.isEmpty() ? kDefaultLabel : label.toStdString();
}

Teaching teachingIn(const QJsonObject& properties) {
  return static_cast<Teaching>(choiceIn(properties, "teaching", kTeachingNames, 0));
}

}  // namespace limn
