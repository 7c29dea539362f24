#include "app/formats/precision_plot.h"

#include <QMarginsF>
#include <QPolygonF>
#include <QRectF>
#include <QXmlStreamWriter>
#include <cmath>

namespace limn {
namespace {

constexpr QRectF kAxes(72, 64, 480, 480);
constexpr QRectF kPage = kAxes.marginsAdded({kAxes.left(), kAxes.top(), 56, 64});
constexpr int kTicks = 10;
constexpr double kTickLength = 5;
constexpr int kIsoLineSteps = 60;

constexpr const char* kInk = "#1d2733";
constexpr const char* kFaintInk = "#5f6b7a";
constexpr const char* kGridColour = "#eceff3";
constexpr const char* kIsoLineColour = "#b4cdbd";
constexpr const char* kIsoLabelColour = "#4d7d5e";
constexpr const char* kCurveColour = "#0072b2";
constexpr const char* kBestColour = "#f0e442";

using Attributes = std::initializer_list<std::pair<const char*, QString>>;

// QString::number never follows the locale.
QString number(double value, int decimals = 1) { return QString::number(value, 'f', decimals); }

QPointF placeOf(double recall, double precision) {
  return kAxes.bottomLeft() + QPointF(recall * kAxes.width(), -precision * kAxes.height());
}

class Svg {
 public:
  explicit Svg(QByteArray& bytes) : xml_(&bytes) {
    xml_.setAutoFormatting(true);
    xml_.writeStartDocument();
    const QString width = number(kPage.width(), 0);
    const QString height = number(kPage.height(), 0);
    open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                 {"width", width},
                 {"height", height},
                 {"viewBox", QString("0 0 %1 %2").arg(width, height)},
                 {"font-family", "sans-serif"},
                 {"font-size", "13"},
                 {"stroke-linecap", "round"},
                 {"stroke-linejoin", "round"}});
    xml_.writeTextElement("title", "Precision against recall");
  }
  ~Svg() { xml_.writeEndDocument(); }

  void line(const QPolygonF& points, const char* colour, double width = 1) {
    QStringList places;
    for (const QPointF& point : points) {
      places << number(point.x()) + ',' + number(point.y());
    }
    open("polyline",
         {{"points", places.join(' ')}, {"fill", "none"}, {"stroke", colour}, {"stroke-width", number(width)}});
    xml_.writeEndElement();
  }

  void box(const QRectF& area, const char* fill, double radius = 0) {
    open("rect", {{"x", number(area.x())},
                  {"y", number(area.y())},
                  {"width", number(area.width())},
                  {"height", number(area.height())},
                  {"rx", number(radius)},
                  {"fill", fill}});
    xml_.writeEndElement();
  }

  void dot(QPointF centre, double radius, const char* fill) {
    open("circle", {{"cx", number(centre.x())}, {"cy", number(centre.y())}, {"r", number(radius)}, {"fill", fill}});
    xml_.writeEndElement();
  }

  // `place` is on the baseline.
  void text(const QString& words, QPointF place, const char* anchor, const char* colour, Attributes more = {}) {
    open("text", {{"x", number(place.x())}, {"y", number(place.y())}, {"text-anchor", anchor}, {"fill", colour}});
    add(more);
    xml_.writeCharacters(words);
    xml_.writeEndElement();
  }

 private:
  void open(const char* element, Attributes attributes) {
    xml_.writeStartElement(element);
    add(attributes);
  }

  void add(Attributes attributes) {
    for (const auto& [name, value] : attributes) {
      xml_.writeAttribute(name, value);
    }
  }

  QXmlStreamWriter xml_;
};

void drawAxes(Svg& svg) {
  for (int tick = 0; tick <= kTicks; ++tick) {
    const double value = static_cast<double>(tick) / kTicks;
    const QPointF below = placeOf(value, 0);
    const QPointF beside = placeOf(0, value);
    svg.line({below, placeOf(value, 1)}, kGridColour);
    svg.line({beside, placeOf(1, value)}, kGridColour);
    svg.line({below, below + QPointF(0, kTickLength)}, kInk);
    svg.line({beside, beside - QPointF(kTickLength, 0)}, kInk);
    svg.text(number(value), below + QPointF(0, 22), "middle", kFaintInk);
    svg.text(number(value), beside + QPointF(-10, 4.5), "end", kFaintInk);
  }
  svg.line({kAxes.topLeft(), kAxes.bottomLeft(), kAxes.bottomRight()}, kInk);
  svg.text("Recall", placeOf(0.5, 0) + QPointF(0, 48), "middle", kInk, {{"font-size", "15"}});
  svg.text("Precision", {-kAxes.center().y(), kAxes.left() - 46}, "middle", kInk,
           {{"font-size", "15"}, {"transform", "rotate(-90)"}});
}

// Along each, 1 / precision + 1 / recall = 2 / F.
void drawIsoLines(Svg& svg) {
  for (int tick = 1; tick < kTicks; ++tick) {
    const double f = static_cast<double>(tick) / kTicks;
    const double least = f / (2 - f);
    QPolygonF points;
    for (int step = 0; step <= kIsoLineSteps; ++step) {
      // Even steps in the ratio of the two, which keep the bend round.
      const double ratio = std::pow(least, 1 - 2.0 * step / kIsoLineSteps);
      points << placeOf(f * (1 + ratio) / 2, f * (1 + 1 / ratio) / 2);
    }
    svg.line(points, kIsoLineColour);
    svg.text("F " + number(f), points.back() + QPointF(7, 4), "start", kIsoLabelColour, {{"font-size", "11"}});
  }
}

void drawCurve(Svg& svg, std::span<const Counts> curve) {
  QPolygonF points;
  for (const Counts& counts : curve) {
    if (counts.totalFound > 0) {  // Otherwise there is no precision.
      points << placeOf(counts.recall(), counts.precision());
    }
  }
  svg.line(points, kCurveColour, 2.5);
}

void drawBestPoint(Svg& svg, const Score& score) {
  const OperatingPoint best = bestPointOf(score.curve);
  const QPointF place = placeOf(best.recall, best.precision);
  svg.dot(place, 6.5, kInk);
  svg.dot(place, 4.5, kBestColour);

  // The curve never passes above and to the right of its best point, nor often below and to the left.
  QRectF label(place + QPointF(9, -33), QSizeF(88, 24));
  if (!kAxes.contains(label)) {
    label.moveTopRight(place + QPointF(-9, 9));
    label.moveTo(std::max(label.left(), kAxes.left() + 9), std::min(label.top(), kAxes.bottom() - 33));
  }
  svg.box(label, kInk, 5);
  svg.text("ODS " + number(score.ods, 3), label.center() + QPointF(0, 4.5), "middle", "white");
}

void drawHeading(Svg& svg, const Score& score) {
  const QString summary = QString("ODS %1 at threshold %2 · OIS %3")
                              .arg(number(score.ods, 3), number(score.threshold, 2), number(score.ois, 3)) +
                          (score.ap ? " · AP " + number(*score.ap, 3) : QString());
  svg.text(summary, kAxes.topLeft() - QPointF(0, 24), "start", kInk, {{"font-size", "16"}});
}

}  // namespace

QByteArray precisionPlot(const Score& score) {
  QByteArray bytes;
  {
    Svg svg(bytes);
    svg.box(kPage, "white");
    drawHeading(svg, score);
    drawAxes(svg);
    drawIsoLines(svg);
    drawCurve(svg, score.curve);
    drawBestPoint(svg, score);
  }
  return bytes;
}

}  // namespace limn
