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

void drawPatches(QPainter& painter, const Viewport& viewport, std::span<const Picture::Patch> patches) {
  for (const auto& [pixels, place] : patches) {
    drawRaster(painter, viewport, pixels, QRectF(place.x, place.y, place.width, place.height));
  }
}

void drawPicture(QPainter& painter, const Viewport& viewport, Picture& picture) {
  drawPatches(
      painter, viewport,
      picture.patchesIn(viewport.visiblePixels(), static_cast<int>(std::floor(-std::log2(viewport.magnification())))));
}

}  // namespace limn
