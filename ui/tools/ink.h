// How marks and curves look. The colours are from Okabe and Ito's palette, which people with any
// common colour blindness can tell apart; width and dashes differ too.
#pragma once

#include <QPainter>

#include "engine/core/mark.h"

namespace limn {

struct Ink {
  QColor colour;
  double width;  // On the screen.
  Qt::PenStyle style = Qt::SolidLine;
};

inline constexpr Ink kEdgeInk{QColor(240, 228, 66), 3};
inline constexpr Ink kNotEdgeInk{QColor(235, 100, 20), 3, Qt::DotLine};
inline constexpr Ink kProposalInk{QColor(86, 200, 255), 1.5};
inline constexpr Ink kHighlightInk{QColor(255, 255, 255), 4};

inline const Ink& inkOf(MarkKind kind) { return kind == MarkKind::Edge ? kEdgeInk : kNotEdgeInk; }

inline QPointF toQt(Point point) { return {point.x, point.y}; }
inline QRectF toQt(const cv::Rect2d& box) { return {box.x, box.y, box.width, box.height}; }
inline Point fromQt(QPointF point) { return {point.x(), point.y()}; }
inline cv::Rect2d fromQt(const QRectF& box) { return {box.x(), box.y(), box.width(), box.height()}; }

// Draws lines in image coordinates, each with a dark rim so that it shows on any picture.
class Inker {
 public:
  Inker(QPainter& painter, const QTransform& toScreen, const QRectF& screen);

  void draw(const Polyline& line, const Ink& ink) { draw(std::vector{&line}, ink); }
  void draw(const std::vector<const Polyline*>& lines, const Ink& ink);

 private:
  QPainter& painter_;
  QTransform toScreen_;
  cv::Rect2d visible_;
};

}  // namespace limn
