#pragma once

#include <opencv2/core/utility.hpp>

namespace limn {

// Calls work(0) .. work(count - 1) on the shared threads. Calls must be independent, so that the
// result is the same for any number of threads.
template <typename Work>
void inParallel(int count, const Work& work) {
  cv::parallel_for_(cv::Range(0, count), [&work](const cv::Range& range) {
    for (int index = range.start; index < range.end; ++index) {
      work(index);
    }
  });
}

}  // namespace limn
