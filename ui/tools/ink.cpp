#include "ui/tools/ink.h"

namespace limn {

Inker::Inker(QPainter& painter, const QTransform& toScreen, const QRectF& screen)
    : painter_(painter),
      toScreen_(toScreen),
      visible_(fromQt(toScreen.inverted().mapRect(screen.adjusted(-8, -8, 8, 8)))) {
  painter.setRenderHint(QPainter::Antialiasing);
}

void Inker::draw(const std::vector<const Polyline*>& lines, const Ink& ink) {
  std::vector<QPolygonF> polygons;
  for (const Polyline* line : lines) {
    for (const Polyline& stretch : clipped(*line, visible_)) {
      QPolygonF& polygon = polygons.emplace_back();
      for (const Point point : simplified(stretch, 0.2 / toScreen_.m11())) {
        polygon << toScreen_.map(toQt(point));
      }
    }
  }
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), ink.width + 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin),
                          QPen(ink.colour, ink.width, ink.style, Qt::RoundCap, Qt::RoundJoin)}) {
    painter_.setPen(pen);
    for (const QPolygonF& polygon : polygons) {
      if (polygon.size() == 2 && polygon.front() == polygon.back()) {
        painter_.drawPoint(polygon.front());
      } else {
        painter_.drawPolyline(polygon);
      }
    }
  }
}

}  // namespace limn
