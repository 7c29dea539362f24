#include "ui/window/lull.h"

#include <QApplication>
#include <QThread>

namespace limn {

Lull::Lull(std::function<bool()> isBusy) : isBusy_(std::move(isBusy)) {
  timer_.setInterval(20);
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &Lull::poll);
  // Later, since the main loop may not be running yet.
  QTimer::singleShot(0, this, [this] { mainLoopLevel_ = thread()->loopLevel(); });
}

void Lull::await(std::function<void()> call) {
  call_ = std::move(call);
  poll();
}

void Lull::poll() {
  if (!call_) {
    return;
  }
  // A dialog's own loop goes on for a moment after the dialog has closed.
  if (thread()->loopLevel() > mainLoopLevel_ || QApplication::activeModalWidget() != nullptr ||
      QApplication::activePopupWidget() != nullptr || isBusy_()) {
    timer_.start();
  } else {
    std::exchange(call_, {})();
  }
}

}  // namespace limn
