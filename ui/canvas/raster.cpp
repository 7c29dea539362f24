#include "ui/canvas/raster.h"

#include <cmath>

namespace limn {

void drawRaster(QPainter& painter, const Viewport& viewport, const QImage& raster, const QRectF& place) {
  constexpr double kBlockyFrom = 4;
  const double scale = place.width() / raster.width();
  const QTransform toImage(scale, 0, 0, scale, place.x(), place.y());
  const QRect part =
      toImage.inverted().mapRect(viewport.visible()).toAlignedRect().adjusted(-1, -1, 1, 1) & raster.rect();
  if (part.isEmpty()) {
    return;
  }
  // A view of that part alone, since QPainter misplaces pixels far into a very wide image.
  QImage view(raster.constScanLine(part.y()) + part.x() * raster.depth() / 8, part.width(), part.height(),
              raster.bytesPerLine(), raster.format());
  if (raster.colorCount() > 0) {
    view.setColorTable(raster.colorTable());
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, scale * viewport.magnification() < kBlockyFrom);
  painter.drawImage((toImage * viewport.toScreen()).mapRect(QRectF(part)), view);
}

void drawPicture(QPainter& painter, const Viewport& viewport, const Picture& picture) {
  const int wanted = static_cast<int>(std::floor(-std::log2(viewport.magnification())));
  const int level = std::clamp(wanted, 0, static_cast<int>(picture.levels.size()) - 1);
  const QImage& raster = picture.levels[level];
  drawRaster(painter, viewport, raster, {{}, QSizeF(raster.size()) * (1 << level)});
}

}  // namespace limn
