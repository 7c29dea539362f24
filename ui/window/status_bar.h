#pragma once

#include <QActionGroup>
#include <QLabel>
#include <QStatusBar>

#include "ui/window/workbench.h"

namespace limn {

// What to do next, whether the engine is working, and where the view is.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  StatusBar(const Workbench& workbench, const Canvas& canvas);

  void announce(const QString& message);
  // The advice is then the chosen tool's.
  void followTools(const QActionGroup& tools);

 private:
  void describe();

  const Workbench& workbench_;
  const QActionGroup* tools_ = nullptr;
  QLabel* advice_ = new QLabel;
  QLabel* counts_ = new QLabel;
  QLabel* position_ = new QLabel;
  QLabel* zoom_ = new QLabel;
};

}  // namespace limn
