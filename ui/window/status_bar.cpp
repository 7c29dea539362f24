#include "ui/window/status_bar.h"

namespace limn {

StatusBar::StatusBar(const Workbench& workbench, const Canvas& canvas) : workbench_(workbench) {
  advice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  advice_->setIndent(4);
  addWidget(advice_, 1);
  for (const auto& [label, widest] :
       {std::pair(counts_, "000 strokes, 0000 proposals"), {position_, "x 00000  y 00000"}, {zoom_, "00000%"}}) {
    label->setMinimumWidth(fontMetrics().horizontalAdvance(widest));
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addPermanentWidget(label);
  }
  connect(&workbench, &Workbench::busyChanged, this, &StatusBar::describe);
  connect(&canvas, &Canvas::viewChanged, this,
          [this, &canvas] { zoom_->setText(tr("%1%").arg(qRound(100 * canvas.viewport().magnification()))); });
  connect(&canvas, &Canvas::hovered, this, [this](QPointF point) {
    const cv::Point pixel = pixelAt(fromQt(point));
    const bool inside = workbench_.document() != nullptr && workbench_.document()->image()->bounds().contains(pixel);
    position_->setText(inside ? tr("x %1  y %2").arg(pixel.x).arg(pixel.y) : QString());
  });
}

void StatusBar::announce(const QString& message) { showMessage(message, 6000); }

void StatusBar::describe() {
  const Annotation& annotation = workbench_.document()->annotation();
  const bool hasEdge = std::ranges::count(annotation.marks, MarkKind::Edge, &Mark::kind) > 0;
  advice_->setText(hasEdge ? tr("Draw along what is missing (E), and over what is wrong (N).")
                           : tr("Drag along one edge of the kind that you want."));
  const auto proposals = std::ranges::count(annotation.curves, CurveState::Proposed, &Curve::state);
  counts_->setText(workbench_.isBusy() ? tr("Working…")
                                       : tr("Strokes: %1   Proposals: %2").arg(annotation.marks.size()).arg(proposals));
}

}  // namespace limn
