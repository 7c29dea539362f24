#include "ui/tools/eraser.h"

#include <QPixmap>

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr int kRadius = 9;  // On the screen.

}  // namespace

void Eraser::press(Document& document, const Pointer& pointer) {
  last_ = pointer.at;
  drag(document, pointer);
}

void Eraser::drag(Document& document, const Pointer& pointer) {
  const double radius = kRadius * pointer.pixel;
  const Polyline swept = resampled({std::exchange(last_, pointer.at), pointer.at}, radius / 2);
  for (const Mark& mark : document.annotation().marks) {
    if (std::ranges::any_of(swept, [&](Point point) { return distanceTo(mark.points, point) <= radius; })) {
      touched_.insert(mark.fingerprint());
    }
  }
}

void Eraser::release(Document& document) {
  const std::vector<Mark>& marks = document.annotation().marks;
  std::vector<int> indices;
  for (int i = 0; i < countOf(marks); ++i) {
    if (touched_.contains(marks[i].fingerprint())) {
      indices.push_back(i);
    }
  }
  cancel();
  document.eraseMarks(indices);
}

void Eraser::paint(Inker& inker, const Document& document) const {
  for (const Mark& mark : document.annotation().marks) {
    if (!touched_.empty() && touched_.contains(mark.fingerprint())) {
      inker.draw(mark.points, kHighlightInk);
    }
  }
}

QCursor Eraser::cursor() const {
  constexpr int kSide = 2 * kRadius + 4;
  QPixmap ring(kSide, kSide);
  ring.fill(Qt::transparent);
  QPainter painter(&ring);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.2)}) {
    painter.setPen(pen);
    painter.drawEllipse(QPointF(kSide, kSide) / 2, kRadius, kRadius);
  }
  painter.end();
  return QCursor(ring);
}

}  // namespace limn
