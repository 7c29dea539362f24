#include "app/images/microscopy.h"

#include <QLocale>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <cmath>

namespace limn {
namespace {

constexpr int kMostAlongAxis = 1 << 15;

int countIn(QStringView text) { return std::clamp(text.toInt(), 1, kMostAlongAxis); }

Acquisition fromImageJ(const QString& description, cv::Size2d resolution) {
  QHash<QString, QString> values;
  for (const QString& line : description.split('\n')) {
    values[line.section('=', 0, 0)] = line.section('=', 1).trimmed().left(64);
  }
  const bool hasOneUnit = values.value("yunit", values["unit"]) == values["unit"];
  return {.pixel = hasOneUnit ? calibrationOf(resolution, javaUnescaped(values["unit"])) : std::nullopt,
          .stacking = {.channels = countIn(values["channels"])},
          .depths = countIn(values["slices"]),
          .times = countIn(values["frames"]),
          .claimedPages = values["images"].toInt(),
          .spacing = {values["spacing"].toDouble(), javaUnescaped(values.value("zunit", values["unit"]))},
          .frameInterval = {values["finterval"].toDouble(), javaUnescaped(values.value("tunit", "sec"))}};
}

Acquisition fromOme(const QString& description, int bands) {
  QXmlStreamReader xml(description);
  while (!xml.atEnd() && !(xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"Pixels")) {
  }
  const QXmlStreamAttributes pixels = xml.attributes();
  const auto unitOf = [&pixels](const char* key) {
    return pixels.hasAttribute(key) ? pixels.value(key).toString() : "µm";
  };
  const QStringView order = pixels.value("DimensionOrder");
  const auto precedes = [order](QChar a, QChar b) { return order.indexOf(a) < order.indexOf(b); };
  Acquisition found{.depths = countIn(pixels.value("SizeZ")),
                    .times = countIn(pixels.value("SizeT")),
                    .isTimeFirst = precedes('T', 'Z')};
  found.spacing = {pixels.value("PhysicalSizeZ").toDouble(), unitOf("PhysicalSizeZUnit")};
  found.frameInterval = {pixels.value("TimeIncrement").toDouble(),
                         pixels.hasAttribute("TimeIncrementUnit") ? pixels.value("TimeIncrementUnit").toString() : "s"};
  if (const int channels = countIn(pixels.value("SizeC")) / bands; channels > 1) {
    found.stacking = {.channels = channels,
                      .stride = (precedes('Z', 'C') ? found.depths : 1) * (precedes('T', 'C') ? found.times : 1)};
  }
  if (unitOf("PhysicalSizeXUnit") == unitOf("PhysicalSizeYUnit")) {
    found.pixel = calibrationOf({pixels.value("PhysicalSizeX").toDouble(), pixels.value("PhysicalSizeY").toDouble()},
                                unitOf("PhysicalSizeXUnit"));
  }
  return found;
}

QString intervalText(const Interval& interval, const QString& key, const QString& unitKey) {
  if (!std::isnormal(interval.size)) {
    return {};
  }
  const QString unit = interval.unit.isEmpty() ? "pixel" : interval.unit;
  return key + '=' + QString::number(interval.size, 'g', QLocale::FloatingPointShortest) + '\n' + unitKey + '=' +
         javaEscaped(unit == "µm" ? "micron" : unit) + '\n';
}

QString axesText(int slices, const Acquisition& source) {
  const QString spacing = intervalText(source.spacing, "spacing", "zunit");
  if (source.times == 1) {
    return QString("slices=%1\n").arg(slices) + spacing;
  }
  // In ImageJ the depth always changes before the time does.
  if (source.depths * source.times != slices || (source.isTimeFirst && source.depths > 1)) {
    return QString("slices=%1\n").arg(slices);
  }
  return QString("slices=%1\nframes=%2\nhyperstack=true\n").arg(source.depths).arg(source.times) + spacing +
         intervalText(source.frameInterval, "finterval", "tunit");
}

}  // namespace

Acquisition acquisitionIn(const QString& description, cv::Size2d resolution, int bands) {
  return description.startsWith("ImageJ=") ? fromImageJ(description, resolution) : fromOme(description, bands);
}

std::optional<Calibration> calibrationOf(cv::Size2d size, QString unit) {
  static const QRegularExpression kMicrons("^(microns?|um)$");
  if (!(size.width > 0 && size.height > 0 && std::isfinite(size.width * size.height)) || unit.isEmpty() ||
      unit.startsWith("pixel")) {
    return std::nullopt;
  }
  return Calibration{size.width, size.height, unit.replace(kMicrons, "µm").toStdString()};
}

QByteArray imageJDescription(int slices, const Calibration& pixel, const Acquisition& source) {
  QString text = "ImageJ=1.53t\n";
  if (slices > 1) {
    text += QString("images=%1\n").arg(slices) + axesText(slices, source);
  }
  if (pixel != Calibration()) {
    text += "unit=" + javaEscaped(pixel.unit == "µm" ? "micron" : QString::fromStdString(pixel.unit)) + '\n';
  }
  return text.toLatin1();
}

QString javaEscaped(const QString& text) {
  QString escaped;
  for (const QChar letter : text) {
    const bool isPlain = letter >= ' ' && letter <= '~' && letter != '\\';
    escaped += isPlain ? letter : "\\u" + QString::number(letter.unicode(), 16).toUpper().rightJustified(4, '0');
  }
  return escaped;
}

QString javaUnescaped(const QString& text) {
  QString plain;
  for (qsizetype i = 0; i < text.size(); ++i) {
    bool isEscape = false;
    const QStringView next = QStringView(text).mid(i, 6);
    const ushort code = next.size() == 6 && next.startsWith(u"\\u") ? next.mid(2).toUShort(&isEscape, 16) : 0;
    plain += isEscape ? QChar(code) : text[i];
    i += isEscape ? 5 : 0;
  }
  return plain;
}

}  // namespace limn
