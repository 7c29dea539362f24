#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace limn {

// While one exists, every write that would make a file longer than that fails.
class FullDisk {
 public:
  explicit FullDisk(rlim_t mostBytes = 0) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit lowered{mostBytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;

 private:
  void (*handler_)(int);
  rlimit usual_{};
};

}  // namespace limn
