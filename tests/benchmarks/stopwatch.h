#pragma once

#include <QApplication>
#include <QThread>

#include "tests/benchmarks/subjects.h"

namespace limn {

// Notes the longest that any one event has held the window's thread.
class Stopwatch : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (isInside_ || QThread::currentThread() != thread()) {
      return QApplication::notify(receiver, event);
    }
    bool result = false;
    isInside_ = true;
    longest_ = std::max(longest_, timeOf([&] { result = QApplication::notify(receiver, event); }));
    isInside_ = false;
    return result;
  }

  // Times `work` as one iteration, and reports the longest event in any as "held_ms".
  static void time(benchmark::State& state, const std::function<void()>& work) {
    auto& self = *static_cast<Stopwatch*>(instance());
    self.longest_ = 0;
    state.SetIterationTime(timeOf(work) / 1000);
    state.counters["held_ms"] = std::max<double>(state.counters["held_ms"], self.longest_);
  }

 private:
  bool isInside_ = false;
  double longest_ = 0;
};

}  // namespace limn
