#pragma once

#include <exception>
#include <mutex>
#include <opencv2/core/utility.hpp>

namespace limn {

// Calls work(0) .. work(count - 1) on the shared threads. Calls must be independent, so that the
// result is the same for any number of threads. If one throws, so does this.
template <typename Work>
void inParallel(int count, const Work& work) {
  // OpenCV would pass on an exception's text, but not its type.
  std::exception_ptr failure;
  std::once_flag failed;
  cv::parallel_for_(cv::Range(0, count), [&](const cv::Range& range) {
    try {
      for (int index = range.start; index < range.end; ++index) {
        work(index);
      }
    } catch (...) {
      std::call_once(failed, [&failure] { failure = std::current_exception(); });
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace limn
