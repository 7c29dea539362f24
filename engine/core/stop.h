#pragma once

#include <exception>
#include <stop_token>

namespace limn {

// Unwinds a computation whose answer is no longer wanted, so that it stores nothing.
class Stopped : public std::exception {};

inline void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw Stopped();
  }
}

}  // namespace limn
