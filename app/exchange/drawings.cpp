// DXF, SVG and FracPaQ's traces. GDAL writes DXF too, but with no place for a curve's state.
#include <QRegularExpression>
#include <QXmlStreamWriter>

#include "app/exchange/writers.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

constexpr int kLongestDxfName = 31;
constexpr int kLongestDxfText = 255;

QByteArray dxfGroups(std::initializer_list<std::pair<int, QByteArray>> groups) {
  QByteArray text;
  for (const auto& [code, value] : groups) {
    text.append(QByteArray::number(code)).append("\r\n").append(value).append("\r\n");
  }
  return text;
}

QByteArray dxfText(const std::string& text) {
  QByteArray escaped;
  for (const QChar letter : printable(text)) {
    const bool isPlain = letter <= '~' && letter != '\\' && letter != '^';
    const QByteArray next = isPlain
                                ? QByteArray(1, letter.toLatin1())
                                : "\\U+" + QByteArray::number(letter.unicode(), 16).toUpper().rightJustified(4, '0');
    if (escaped.size() + next.size() > kLongestDxfText) {
      break;
    }
    escaped += next;
  }
  return escaped;
}

std::map<std::string, QByteArray> dxfLayersOf(Export& job) {
  static const QRegularExpression kForbidden("[^A-Za-z0-9_-]");
  std::map<std::string, QByteArray> layers;
  for (const EdgeClass& edgeClass : job.annotation.setup.classes) {
    const QString name = QString::fromStdString(edgeClass.name);
    QString layer = name;
    if (name.contains(kForbidden) || name.size() > kLongestDxfName) {
      layer = layer.replace(kForbidden, "_").left(kLongestDxfName - 3) + '_' + QString::number(layers.size() + 1);
      job.report.notes << FileError::tr("The class %1 is the layer %2, and keeps its name in the extended data.")
                              .arg(printable(edgeClass.name), layer);
    }
    layers[edgeClass.name] = layer.toLatin1();
  }
  return layers;
}

}  // namespace

void writeDxf(Export& job) {
  const std::map<std::string, QByteArray> layers = dxfLayersOf(job);
  QByteArray text = dxfGroups({{0, "SECTION"}, {2, "HEADER"}, {9, "$ACADVER"}, {1, "AC1009"}, {0, "ENDSEC"}}) +
                    dxfGroups({{0, "SECTION"},
                               {2, "TABLES"},
                               {0, "TABLE"},
                               {2, "APPID"},
                               {70, "1"},
                               {0, "APPID"},
                               {2, "LIMN"},
                               {70, "0"}}) +
                    dxfGroups({{0, "ENDTAB"}, {0, "ENDSEC"}, {0, "SECTION"}, {2, "ENTITIES"}});
  for (const Curve& curve : job.curves) {
    const QByteArray& layer = layers.at(curve.label);
    text += dxfGroups(
        {{0, "POLYLINE"}, {8, layer}, {66, "1"}, {10, "0"}, {20, "0"}, {30, "0"}, {70, curve.isClosed() ? "1" : "0"}});
    text += dxfGroups({{1001, "LIMN"},
                       {1000, dxfText(curve.label)},
                       {1000, kStateNames[static_cast<int>(curve.state)].toLatin1()},
                       {1040, digitsOf(probabilityOf(curve))}});
    for (const Point point : job.map() != nullptr ? job.placed(cornersOf(curve)) : job.onPlan(cornersOf(curve))) {
      text += dxfGroups({{0, "VERTEX"}, {8, layer}, {10, digitsOf(point.x)}, {20, digitsOf(point.y)}, {30, "0"}});
    }
    text += dxfGroups({{0, "SEQEND"}, {8, layer}});
  }
  writeAtomically(job.path, text + dxfGroups({{0, "ENDSEC"}, {0, "EOF"}}));
  if (job.map() != nullptr && !job.map()->system().empty()) {
    job.report.notes
        << FileError::tr("DXF does not name its coordinate system, which is %1.").arg(job.map()->systemName());
  }
}

// FracPaQ scans it as text: it needs each polyline on a line, with its colour in capitals and its points last.
void writeSvg(Export& job) {
  QByteArray text;
  QXmlStreamWriter xml(&text);
  xml.setAutoFormatting(true);
  xml.setAutoFormattingIndent(0);
  const QString width = QString::number(job.image.size.width);
  const QString height = QString::number(job.image.size.height);
  xml.writeStartDocument();
  xml.writeStartElement("svg");
  xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
  xml.writeAttribute("width", width);
  xml.writeAttribute("height", height);
  xml.writeAttribute("viewBox", "0 0 " + width + ' ' + height);
  for (int number = 1; const EdgeClass& edgeClass : job.annotation.setup.classes) {
    xml.writeStartElement("g");
    xml.writeAttribute("id", QString("class-%1").arg(number++));
    xml.writeAttribute("data-label", printable(edgeClass.name));
    xml.writeAttribute("stroke-linejoin", "round");
    for (const Curve& curve : job.curves) {
      if (curve.label == edgeClass.name) {
        xml.writeEmptyElement("polyline");
        xml.writeAttribute("data-state", kStateNames[static_cast<int>(curve.state)]);
        xml.writeAttribute("data-probability", digitsOf(probabilityOf(curve)));
        xml.writeAttribute("fill", "none");
        xml.writeAttribute("stroke-width", QString::number(job.options.width));
        xml.writeAttribute("stroke", edgeClass.colour.name().toUpper());
        xml.writeAttribute("points", pointsText(curve.points, ',', ' '));
      }
    }
    xml.writeEndElement();
  }
  xml.writeEndDocument();
  writeAtomically(job.path, text);
}

void writeFracPaq(Export& job) {
  QByteArray text;
  for (const Curve& curve : job.curves) {
    Polyline line = job.onPlan(curve.points);
    line.erase(std::unique(line.begin(), line.end()), line.end());
    if (line.size() > 1) {
      text += pointsText(line, '\t', '\t') + "\r\n";
    }
  }
  writeAtomically(job.path, text);
}

}  // namespace limn
