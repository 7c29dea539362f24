#include "ui/canvas/frame.h"

#include <QPainterPath>

#include "app/images/qt_image.h"
#include "ui/canvas/raster.h"
#include "ui/tools/ink.h"

namespace limn {
namespace {

// From a veil that dims the image, through `middle`, to `high`.
QList<QRgb> ramp(QColor middle, QColor high) {
  const QColor low(10, 10, 25, 150);
  QList<QRgb> colours;
  for (int value = 0; value < 256; ++value) {
    const auto [from, to] = value < 128 ? std::pair(low, middle) : std::pair(middle, high);
    const auto mix = [share = value % 128](int a, int b) { return a + (b - a) * share / 127; };
    colours << qRgba(mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue()),
                     mix(from.alpha(), to.alpha()));
  }
  return colours;
}

void drawMap(QPainter& painter, const Viewport& viewport, const TileMaps& maps, MapChoice choice) {
  const bool isUncertainty = choice.kind == MapChoice::Kind::Uncertainty;
  const bool isSweep = choice.kind == MapChoice::Kind::Sweep && choice.sweep < std::ssize(maps.sweeps);
  const cv::Mat1b& plane = isSweep ? maps.sweeps[choice.sweep] : isUncertainty ? maps.uncertainty : maps.probability;
  QImage raster = viewOf(plane, QImage::Format_Indexed8);
  raster.setColorTable(isUncertainty ? ramp({190, 60, 150, 190}, {255, 200, 120, 220})
                                     : ramp({40, 170, 240}, {235, 255, 255}));
  painter.setClipRect(viewport.toScreen().mapRect(toQt(maps.core)));
  drawRaster(painter, viewport, raster, toQt(maps.place));
  painter.setClipping(false);
}

QPainterPath pathOf(std::span<const Polyline> rings, const Viewport& viewport) {
  QPainterPath path;
  for (const Polyline& ring : rings) {
    QPolygonF polygon;
    std::ranges::transform(ring, std::back_inserter(polygon), [](Point point) { return toQt(point); });
    path.addPolygon(viewport.toScreen().map(polygon));
  }
  return path;
}

void drawRegions(QPainter& painter, const Viewport& viewport, const std::vector<Region>& regions) {
  const cv::Rect2d visible = fromQt(viewport.visible());
  for (const Region& region : regions) {
    if (const cv::Rect2d bounds = boundsOf(region.rings.front()); !(bounds & visible).empty()) {
      // By its place, so that a region keeps its colour while others come and go.
      const Point middle = (bounds.tl() + bounds.br()) / 2;
      const int hue = static_cast<int>(fingerprintOf({Point(pixelAt(middle / 8))}) % 360);
      painter.fillPath(pathOf(region.rings, viewport), QColor::fromHsv(hue, 170, 255, 105));
    }
  }
}

}  // namespace

QImage drawFrame(const Frame& frame) {
  const Viewport& viewport = frame.viewport;
  QImage picture((viewport.size * viewport.pixelRatio).toSize().expandedTo({1, 1}),
                 QImage::Format_ARGB32_Premultiplied);
  picture.setDevicePixelRatio(viewport.pixelRatio);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  const bool showsMap =
      frame.choice.kind != MapChoice::Kind::None && !frame.maps.empty() && !frame.maps.front().probability.empty();
  for (const TileMaps& maps : showsMap ? std::span(frame.maps) : std::span<const TileMaps>()) {
    drawMap(painter, viewport, maps, frame.choice);
  }
  if (frame.regions) {
    drawRegions(painter, viewport, *frame.regions);
  }
  drawAreas(painter, viewport, frame.setup.areas, 18);

  Inker inker(painter, viewport.toScreen(), viewport.screen());
  for (const CurvePtr& curve : frame.selected) {
    inker.draw(curve->points, kSelectionInk);
  }
  Curves curves = frame.curves;
  if (showsMap && frame.choice.kind != MapChoice::Kind::Uncertainty) {  // The proposals would cover the probability.
    std::erase_if(curves, [](const CurvePtr& curve) { return curve->state == CurveState::Proposed; });
  }
  inker.draw(curves, frame.setup);
  return picture;
}

void drawAreas(QPainter& painter, const Viewport& viewport, std::span<const Area> areas, int checkedOpacity) {
  const QColor checked(0, 200, 150);
  QPainterPath limits;
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Area& area : areas) {
    const QPainterPath path = pathOf({&area.outline, 1}, viewport);
    if (area.kind == AreaKind::Limit) {
      limits |= path;
    } else {
      painter.fillPath(path, area.kind == AreaKind::Checked
                                 ? QColor(checked.red(), checked.green(), checked.blue(), checkedOpacity)
                                 : QColor(0, 0, 0, 140));
    }
    painter.strokePath(path, QPen(area.kind == AreaKind::Checked ? checked : QColor(220, 220, 220), 1.5));
  }
  if (!limits.isEmpty()) {
    limits.addRect(viewport.screen().united(limits.boundingRect()));
    limits.setFillRule(Qt::OddEvenFill);
    painter.fillPath(limits, QColor(0, 0, 0, 140));
  }
}

}  // namespace limn
