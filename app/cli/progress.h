#pragma once

#include <QElapsedTimer>
#include <iosfwd>

namespace limn {

// Reports on a run once it has proved long: as a bar on a terminal, and otherwise a line for each tenth.
class Progress {
 public:
  explicit Progress(std::ostream& errors);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double share);

 private:
  std::ostream& errors_;
  bool isTerminal_;
  QElapsedTimer clock_;
  int shownPercent_ = -1;
};

}  // namespace limn
