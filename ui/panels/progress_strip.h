#pragma once

#include <QProgressBar>
#include <QToolButton>

namespace limn {

// A small progress bar with one button, for the status bar. It starts hidden.
class ProgressStrip : public QWidget {
  Q_OBJECT

 public:
  ProgressStrip();

  // For work whose length is not known.
  void showBusy();
  void showProgress(const QString& title, double share, const QString& button);

 Q_SIGNALS:
  void clicked();

 private:
  QProgressBar* bar_ = new QProgressBar;
  QToolButton* button_ = new QToolButton;
};

}  // namespace limn
