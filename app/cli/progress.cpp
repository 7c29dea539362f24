#include "app/cli/progress.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "app/cli/standard_error.h"

namespace limn {
namespace {

constexpr int kQuietMilliseconds = 1500;
constexpr int kBarLength = 40;

}  // namespace

Progress::Progress(std::ostream& errors)
    : errors_(errors), isTerminal_(&errors == &std::cerr && isStandardErrorATerminal()) {
  clock_.start();
}

void Progress::interrupt() {
  if (isTerminal_ && std::exchange(shownPercent_, -1) >= 0) {
    errors_ << std::string(kBarLength + 8, ' ') << '\r';
  }
}

void Progress::show(double share) {
  const int percent = static_cast<int>(100 * std::clamp(share, 0.0, 1.0));
  if ((!isTerminal_ && (!clock_.hasExpired(kQuietMilliseconds) || percent / 10 == shownPercent_ / 10)) ||
      percent == shownPercent_) {
    return;
  }
  shownPercent_ = percent;
  if (isTerminal_) {
    const int filled = kBarLength * percent / 100;
    errors_ << '[' << std::string(filled, '#') << std::string(kBarLength - filled, ' ') << "] " << percent << "%\r";
  } else {
    errors_ << percent << "% done\n";
  }
}

}  // namespace limn
