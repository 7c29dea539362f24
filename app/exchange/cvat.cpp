#include <QXmlStreamReader>
#include <QXmlStreamWriter>

#include "app/exchange/readers.h"
#include "app/exchange/writers.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

QByteArray imageElementOf(Export& job) {
  QByteArray text;
  QXmlStreamWriter xml(&text);
  xml.setAutoFormatting(true);
  xml.writeStartElement("image");
  xml.writeAttribute("id", QString::number(job.number));
  xml.writeAttribute("name", printable(QFileInfo(job.image.path).fileName().toStdString()));
  xml.writeAttribute("width", QString::number(job.image.size.width));
  xml.writeAttribute("height", QString::number(job.image.size.height));
  QStringList labels;
  for (const Curve& curve : job.curves) {
    xml.writeStartElement(curve.isClosed() ? "polygon" : "polyline");
    xml.writeAttribute("label", labels.emplace_back(printable(curve.label)));
    xml.writeAttribute("occluded", "0");
    xml.writeAttribute("z_order", "0");
    xml.writeAttribute("source", curve.state == CurveState::Drawn ? "manual" : "auto");
    xml.writeAttribute("points", pointsText(cornersOf(curve), ',', ';'));
    for (const auto& [name, value] : {std::pair("state", kStateNames[static_cast<int>(curve.state)]),
                                      {"probability", digitsOf(probabilityOf(curve))}}) {
      xml.writeStartElement("attribute");
      xml.writeAttribute("name", name);
      xml.writeCharacters(value);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }
  xml.writeEndElement();
  labels.removeDuplicates();
  if (!labels.isEmpty()) {
    job.report.notes << FileError::tr("The CVAT task must have these labels: %1.").arg(labels.join(", "));
  }
  return text;
}

Polyline pointsIn(QStringView text) {
  Polyline line;
  for (const QStringView pair : text.trimmed().split(';', Qt::SkipEmptyParts)) {
    const QList<QStringView> numbers = pair.split(',');
    std::array<bool, 2> areNumbers{};
    line.emplace_back(numbers.first().toDouble(areNumbers.data()), numbers.last().toDouble(&areNumbers[1]));
    require(numbers.size() == 2 && areNumbers[0] && areNumbers[1],
            FileError::tr("each position must be two numbers, x and y"));
  }
  return line;
}

// The reader is at the image's start, and is left at its end.
Shapes shapesOfImage(QXmlStreamReader& xml) {
  Shapes shapes;
  while (xml.readNextStartElement()) {
    const QString type = xml.name().toString();
    const QXmlStreamAttributes own = xml.attributes();
    QHash<QString, QString> attributes;
    while (xml.readNextStartElement()) {
      const QString name = xml.attributes().value("name").toString();
      attributes[name] = xml.readElementText(QXmlStreamReader::SkipChildElements);
    }
    if (type == "polyline" || type == "polygon") {
      shapes.add(pointsIn(own.value("points")), type == "polygon", own.value("label").toString(), Shapes::kNoSlice,
                 attributes["state"], attributes.value("probability", "1").toDouble());
    } else {
      ++shapes.skipped[type];
    }
  }
  return shapes;
}

// How well an image's name in the file fits the image at hand; 0 for not at all.
int likenessOf(QString name, const QString& path) {
  const QFileInfo named(name.replace('\\', '/'));
  const QFileInfo image(path);
  return static_cast<int>(named.completeBaseName() == image.completeBaseName()) +
         static_cast<int>(named.fileName() == image.fileName()) +
         static_cast<int>(image.absoluteFilePath().endsWith('/' + name));
}

}  // namespace

const OutputFormat::Listing kCvatListing{
    .name = "annotations.xml",
    .head = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<annotations>\n<version>1.1</version>\n",
    .rowsOf = imageElementOf,
    .tail = "\n</annotations>\n"};

Shapes readCvat(const QByteArray& text, const ImageFile& image) {
  QXmlStreamReader xml(text);
  while (!xml.atEnd() && xml.readNext() != QXmlStreamReader::StartElement) {
    require(!xml.isDTD() || xml.entityDeclarations().isEmpty(),
            FileError::tr("it declares entities, which CVAT never does"));
  }
  require(xml.hasError() || xml.name() == u"annotations", FileError::tr("this is not a CVAT file"));
  Shapes best;
  cv::Size size;
  std::vector<int> likenesses;
  int tracks = 0;
  while (xml.readNextStartElement()) {
    const QXmlStreamAttributes own = xml.attributes();
    tracks += static_cast<int>(xml.name() == u"track");
    if (xml.name() == u"image") {
      likenesses.push_back(likenessOf(own.value("name").toString(), image.path));
    }
    if (xml.name() == u"image" &&
        (likenesses.size() == 1 || (likenesses.back() > 0 && likenesses.back() == std::ranges::max(likenesses)))) {
      size = {own.value("width").toInt(), own.value("height").toInt()};
      best = shapesOfImage(xml);
    } else {
      xml.skipCurrentElement();
    }
  }
  require(!xml.hasError(),
          FileError::tr("the XML is damaged at line %1 (%2)").arg(xml.lineNumber()).arg(xml.errorString()));
  require(!likenesses.empty() || tracks == 0,
          FileError::tr("it holds a video's tracks; export it as \"CVAT for images\""));
  const QString name = QFileInfo(image.path).fileName();
  require(likenesses.size() == 1 || std::ranges::any_of(likenesses, std::identity()),
          FileError::tr("it has no image named %1").arg(name));
  require(std::ranges::count(likenesses, std::ranges::max(likenesses)) == 1,
          FileError::tr("it has several images named %1").arg(name));
  require(size == image.size || size.empty(), otherSize(size, image.size));
  best.skipped["track"] = tracks;
  return best;
}

}  // namespace limn
