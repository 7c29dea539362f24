// GeoJSON in pixel coordinates: the part that marks files, annotations and exports share.
#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include "engine/core/curve.h"

namespace limn {

inline constexpr int kMostJsonMegabytes = 2000;
inline constexpr double kLargestCoordinate = 1e9;

// The top-level object of a FeatureCollection. Throws FileError.
[[nodiscard]] QJsonObject readFeatureCollection(const QString& path);

inline const QStringList kStateNames{"drawn", "proposed", "accepted", "rejected"};
inline const QStringList kTeachingNames{"full", "bulk", "none"};
inline const QStringList kAreaNames{"checked", "excluded", "limit"};

// Builds the text of one, with `members` at its top level and a feature on each line.
class FeatureCollection {
 public:
  explicit FeatureCollection(QJsonObject members = {});

  // A line of one point is a Point.
  void addLine(const Polyline& line, const QJsonObject& properties);
  void addPolygon(const Polyline& outline, const QJsonObject& properties);
  [[nodiscard]] QByteArray text() && { return std::move(text_.append("\n]}\n")); }

 private:
  void add(const char* type, int depth, const Polyline& points, const QJsonObject& properties);

  QByteArray text_;
};

// Throws Error with that text unless the condition holds.
void require(bool condition, const QString& problem);

// The lines of a Point, LineString or MultiLineString. Throws Error.
[[nodiscard]] std::vector<Polyline> linesOf(const QJsonObject& feature);

// Of a Polygon without holes.
[[nodiscard]] Polyline outlineOf(const QJsonObject& feature);

[[nodiscard]] QJsonObject propertiesOf(const Curve& curve);
// The inverse. Throws Error.
[[nodiscard]] Curve curveOf(const QJsonObject& feature);

// A member that may be absent or null, but must otherwise be of the right type. Throws Error.
[[nodiscard]] double numberIn(const QJsonObject& object, const QString& key, double fallback, double least,
                              double most);
[[nodiscard]] int wholeNumberIn(const QJsonObject& object, const QString& key, int fallback);
[[nodiscard]] bool flagIn(const QJsonObject& object, const QString& key, bool fallback);
[[nodiscard]] QString textIn(const QJsonObject& object, const QString& key, const QString& fallback = {});
// Its index among `names`.
[[nodiscard]] int choiceIn(const QJsonObject& object, const QString& key, const QStringList& names, int fallback);
[[nodiscard]] Fingerprint idIn(const QJsonObject& properties);
[[nodiscard]] std::string labelIn(const QJsonObject& properties);
[[nodiscard]] Teaching teachingIn(const QJsonObject& properties);

}  // namespace limn
