// GeoJSON in pixel coordinates: the part that marks files, annotations and exports share.
#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include "engine/core/curve.h"

namespace limn {

inline constexpr int kMostJsonMegabytes = 512;
inline constexpr double kLargestCoordinate = 1e9;

// The top-level object of a FeatureCollection. Throws FileError.
[[nodiscard]] QJsonObject readFeatureCollection(const QString& path);

// With `members` at its top level, and one feature on each line.
[[nodiscard]] QByteArray featureCollection(const QJsonObject& members, const std::vector<QJsonObject>& features);

// The lines of a Point, LineString or MultiLineString. Throws Error.
[[nodiscard]] std::vector<Polyline> linesOf(const QJsonObject& feature);

[[nodiscard]] QJsonObject featureOf(const Polyline& line, const QJsonObject& properties);

[[nodiscard]] QJsonObject propertiesOf(const Curve& curve);
// The inverse. Throws Error.
[[nodiscard]] Curve curveOf(const QJsonObject& feature);

// A member that may be absent or null, but must otherwise be of the right type. Throws Error.
[[nodiscard]] double numberIn(const QJsonObject& object, const QString& key, double fallback, double least,
                              double most);
[[nodiscard]] int wholeNumberIn(const QJsonObject& object, const QString& key, int fallback);
[[nodiscard]] bool flagIn(const QJsonObject& object, const QString& key, bool fallback);
[[nodiscard]] QString textIn(const QJsonObject& object, const QString& key, const QString& fallback = {});

}  // namespace limn
