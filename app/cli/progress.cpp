#include "app/cli/progress.h"

#include <unistd.h>

#include <iostream>

namespace limn {
namespace {

constexpr int kQuietMilliseconds = 1500;
constexpr int kBarLength = 40;

}  // namespace

Progress::Progress(std::ostream& errors)
    : errors_(errors), isTerminal_(&errors == &std::cerr && isatty(STDERR_FILENO) != 0) {
  clock_.start();
}

Progress::~Progress() {
  if (isTerminal_ && shownPercent_ >= 0) {
    errors_ << '\n';
  }
}

void Progress::show(double share) {
  const int percent = static_cast<int>(100 * share);
  if (!clock_.hasExpired(kQuietMilliseconds) || (!isTerminal_ && percent / 10 == shownPercent_ / 10)) {
    return;
  }
  shownPercent_ = percent;
  if (isTerminal_) {
    const int filled = kBarLength * percent / 100;
    errors_ << "\r[" << std::string(filled, '#') << std::string(kBarLength - filled, ' ') << "] " << percent << '%'
            << std::flush;
  } else {
    errors_ << percent << "% done\n";
  }
}

}  // namespace limn
