#include "ui/window/status_bar.h"

namespace limn {

StatusBar::StatusBar(const Workbench& workbench, const Canvas& canvas) : workbench_(workbench) {
  advice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  advice_->setIndent(4);
  counts_->setTextFormat(Qt::PlainText);
  addWidget(advice_, 1);
  for (const auto& [label, widest] :
       {std::pair(counts_, "Proposals: 00000"), {position_, "x 00000  y 00000"}, {zoom_, "00000%"}}) {
    label->setMinimumWidth(fontMetrics().horizontalAdvance(widest));
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addPermanentWidget(label);
  }
  connect(&workbench, &Workbench::documentChanged, this,
          [this](const Document& document) { connect(&document, &Document::edited, this, &QStatusBar::clearMessage); });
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

void StatusBar::followTools(const QActionGroup& tools) {
  tools_ = &tools;
  connect(&tools, &QActionGroup::triggered, this, [this] {
    clearMessage();
    describe();
  });
}

void StatusBar::describe() {
  const Document& document = *workbench_.document();
  const EdgeClass& current = document.currentClass();
  const bool hasProposals = !document.proposals().all().empty();
  if (!current.visible || current.locked) {
    advice_->setText(current.locked ? tr("The current class is locked (Ctrl+L).")
                                    : tr("The current class is hidden (Ctrl+H)."));
  } else if (tools_->checkedAction()->objectName() != "edge" || (!hasProposals && !document.kept().all().empty())) {
    advice_->setText(tools_->checkedAction()->statusTip());
  } else {
    advice_->setText(hasProposals ? tr("Draw along what is missing (E), and over what is wrong (N).")
                                  : tr("Drag along one edge of the kind that you want."));
  }
  QStringList parts;
  if (document.setup().classes.size() > 1) {
    parts << tr("Class: %1").arg(QString::fromStdString(current.name));
  }
  parts << (workbench_.isBusy()     ? tr("Working…")
            : workbench_.isPaused() ? tr("Learning paused")
                                    : tr("Proposals: %1").arg(document.proposals().all().size()));
  counts_->setText(parts.join("   "));
}

}  // namespace limn
