#include "ui/canvas/overlay.h"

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

}  // namespace

void Overlay::setCurves(std::vector<Curve> curves) {
  content_.curves = std::make_shared<std::vector<Curve>>(std::move(curves));
  invalidate();
}

void Overlay::setMaps(std::vector<TileMaps> maps) {
  content_.maps = std::move(maps);
  invalidate();
}

void Overlay::setMapChoice(MapChoice choice) {
  content_.choice = choice;
  invalidate();
}

void Overlay::clear() {
  mailbox_.post({});
  isDrawing_ = false;
  frame_ = {};
  setCurves({});
  setMaps({});
}

void Overlay::invalidate() {
  isStale_ = true;
  Q_EMIT changed();
}

void Overlay::paint(QPainter& painter, const Viewport& viewport) {
  // A frame in progress is never cancelled, or none would arrive during a long pan.
  if (!isDrawing_ && !shows(viewport)) {
    isDrawing_ = true;
    isStale_ = false;
    mailbox_.post([this, content = content_, viewport](const std::stop_token& stop) {
      mailbox_.reply([this, viewport, stop, frame = draw(content, viewport)] {
        if (!stop.stop_requested()) {
          frame_ = frame;
          frameViewport_ = viewport;
          isDrawing_ = false;
          Q_EMIT changed();
        }
      });
    });
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
  painter.drawImage(viewport.toScreen().mapRect(frameViewport_.visible()), frame_);
}

QImage Overlay::draw(const Content& content, const Viewport& viewport) {
  QImage frame((viewport.size * viewport.pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
  frame.setDevicePixelRatio(viewport.pixelRatio);
  frame.fill(Qt::transparent);
  QPainter painter(&frame);
  if (content.choice.kind != MapChoice::Kind::None) {
    for (const TileMaps& maps : content.maps) {
      drawMap(painter, viewport, maps, content.choice);
    }
  }
  // The probability is drawn just where the proposals would cover it.
  if (content.choice.kind == MapChoice::Kind::None || content.choice.kind == MapChoice::Kind::Uncertainty ||
      content.maps.empty()) {
    std::vector<const Polyline*> proposals;
    for (const Curve& curve : *content.curves) {
      if (curve.state == CurveState::Proposed) {
        proposals.push_back(&curve.points);
      }
    }
    Inker(painter, viewport.toScreen(), viewport.screen()).draw(proposals, kProposalInk);
  }
  return frame;
}

}  // namespace limn
