#include "ui/panels/progress_strip.h"

#include <QBoxLayout>

namespace limn {

ProgressStrip::ProgressStrip() {
  bar_->setFixedSize(150, fontMetrics().height() + 2);
  bar_->setAccessibleName(tr("Progress"));
  button_->setAutoRaise(true);
  button_->setFixedHeight(fontMetrics().height() + 4);
  button_->setText(tr("Cancel"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(2);
  row->addWidget(bar_);
  row->addWidget(button_);
  connect(button_, &QToolButton::clicked, this, &ProgressStrip::clicked);
  hide();
}

void ProgressStrip::showBusy() {
  bar_->setRange(0, 0);
  show();
}

void ProgressStrip::showProgress(const QString& title, double share, const QString& button) {
  bar_->setRange(0, 100);
  bar_->setFormat(title + " %p%");
  bar_->setValue(static_cast<int>(100 * share));
  button_->setText(button);
  show();
}

}  // namespace limn
