#include "app/images/tiff_scale.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

#include "app/images/gdal.h"

namespace limn {
namespace {

std::optional<Calibration> calibrationOf(double width, double height, QString unit) {
  static const QRegularExpression kMicrons(R"(^(microns?|um|\\u00[Bb]5m)$)");
  if (!(width > 0 && height > 0 && std::isfinite(width * height)) || unit.isEmpty() || unit.startsWith("pixel")) {
    return std::nullopt;
  }
  return Calibration{width, height, unit.replace(kMicrons, "µm").toStdString()};
}

// A system in degrees has no one size of pixel.
std::optional<Calibration> fromMap(GDALDataset& tiff) {
  std::array<double, 6> g{};
  const OGRSpatialReference* system = tiff.GetGeoTransform(g.data()) == CE_None ? tiff.GetSpatialRef() : nullptr;
  if (system == nullptr || system->IsProjected() == 0) {
    return std::nullopt;
  }
  return calibrationOf(std::hypot(g[1], g[4]) * system->GetLinearUnits(),
                       std::hypot(g[2], g[5]) * system->GetLinearUnits(), "m");
}

std::optional<Calibration> fromOme(const QString& description) {
  QXmlStreamReader xml(description);
  while (!xml.atEnd() && !(xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"Pixels")) {
  }
  const QXmlStreamAttributes pixels = xml.attributes();
  const auto unitOf = [&pixels](const char* key) {
    return pixels.hasAttribute(key) ? pixels.value(key).toString() : "µm";
  };
  if (unitOf("PhysicalSizeXUnit") != unitOf("PhysicalSizeYUnit")) {
    return std::nullopt;
  }
  return calibrationOf(pixels.value("PhysicalSizeX").toDouble(), pixels.value("PhysicalSizeY").toDouble(),
                       unitOf("PhysicalSizeXUnit"));
}

}  // namespace

ImageScale scaleOf(GDALDataset& tiff) {
  const auto tag = [&tiff](const char* name) { return QString(tiff.GetMetadataItem(name)); };
  const QString description = tag("TIFFTAG_IMAGEDESCRIPTION");
  const double width = 1 / tag("TIFFTAG_XRESOLUTION").toDouble();
  const double height = 1 / tag("TIFFTAG_YRESOLUTION").toDouble();
  ImageScale scale{.measured = fromMap(tiff), .printed = {}};
  if (!scale.measured && description.startsWith("ImageJ=")) {
    static const QRegularExpression kUnit("\nunit=([^\r\n]+)");
    scale.measured = calibrationOf(width, height, kUnit.match(description).captured(1));
  } else if (!scale.measured) {
    scale.measured = fromOme(description);
  }
  const QString unit = tag("TIFFTAG_RESOLUTIONUNIT");
  const double millimetres = unit.startsWith('3') ? 10 : unit.startsWith('1') ? 0 : 25.4;
  scale.printed = calibrationOf(width * millimetres, height * millimetres, "mm");
  return scale;
}

}  // namespace limn
