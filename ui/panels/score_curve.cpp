#include "ui/panels/score_curve.h"

#include <QPainter>

namespace limn {
namespace {

constexpr double kLeastRise = 0.01;
constexpr int kLines = 7;  // Its height, in lines of text.

QString textOf(double score) { return QString::number(score, 'f', 2); }

// One step is too noisy to tell a level from.
QString captionOf(const std::map<int, double>& scores) {
  const double last = scores.rbegin()->second;
  const QString caption = scores.size() < 3 ? ScoreCurve::tr("Score on held-back work: %1")
                          : last >= std::prev(scores.end(), 3)->second + kLeastRise
                              ? ScoreCurve::tr("Score %1, and still rising")
                              : ScoreCurve::tr("Score %1, and no longer rising");
  return caption.arg(textOf(last));
}

}  // namespace

ScoreCurve::ScoreCurve(const TrainingJob& job) : job_(job) {
  setAccessibleName(tr("Score against finished work"));
  setToolTip(
      tr("The F-measure on a strip of each finished image or area that is never trained on.\nOnce it no longer rises, "
         "correcting more will teach little."));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  connect(&job, &TrainingJob::progressed, this, &ScoreCurve::follow);
  connect(&job, &TrainingJob::opened, this, &ScoreCurve::follow);
}

QSize ScoreCurve::sizeHint() const { return {260, kLines * fontMetrics().height()}; }

void ScoreCurve::follow() {
  if (std::exchange(scores_, job_.record().scores) != scores_) {
    setAccessibleDescription(scores_.empty() ? QString() : captionOf(scores_));
    Q_EMIT hasScoresChanged(!scores_.empty());
    update();
  }
}

void ScoreCurve::paintEvent(QPaintEvent* /*event*/) {
  if (scores_.empty()) {
    return;
  }
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double line = fontMetrics().height();
  const QRectF box = QRectF(rect()).adjusted(4, 4, -8, -2);
  const QRectF plot = box.adjusted(fontMetrics().horizontalAdvance(textOf(0)) + 8, 1.6 * line, 0, -1.2 * line);
  const double least = std::ranges::min_element(scores_, {}, [](const auto& entry) { return entry.second; })->second;
  const double bottom = std::clamp(std::floor(10 * least - 0.2) / 10, 0.0, 0.8);
  const int most = std::max(scores_.rbegin()->first, 2);
  QPolygonF points;
  for (const auto& [finished, score] : scores_) {
    points << QPointF(plot.left() + plot.width() * finished / most,
                      plot.bottom() - plot.height() * (score - bottom) / (1 - bottom));
  }

  painter.drawText(box, Qt::AlignLeft, captionOf(scores_));
  painter.setPen(palette().placeholderText().color());
  const QRectF levels = box.adjusted(0, 1.1 * line, 0, -0.7 * line);
  painter.drawText(levels, Qt::AlignTop, textOf(1));
  painter.drawText(levels, Qt::AlignBottom, textOf(bottom));
  const QRectF counts(plot.bottomLeft(), box.bottomRight());
  painter.drawText(counts, Qt::AlignBottom | Qt::AlignLeft, "0");
  painter.drawText(counts, Qt::AlignBottom | Qt::AlignHCenter, tr("finished images or areas"));
  painter.drawText(counts, Qt::AlignBottom | Qt::AlignRight, QString::number(most));
  painter.setBrush(palette().base());
  painter.drawRect(plot);
  const QColor ink = palette().highlight().color();
  painter.setPen(QPen(ink, 2));
  painter.setBrush(ink);
  painter.drawPolyline(points);
  for (const QPointF point : points) {
    painter.drawEllipse(point, 2, 2);
  }
}

}  // namespace limn
