#pragma once

namespace limn {

// How a file's pages make slices of several channels. Depths and time points are all slices.
struct Stacking {
  int channels = 1;
  int stride = 1;  // Pages from one channel of a slice to the next.

  [[nodiscard]] bool fits(int pages) const {
    return channels > 0 && stride > 0 && pages % (1LL * channels * stride) == 0;
  }
  [[nodiscard]] int pageOf(int slice, int channel) const {
    return (slice / stride * channels + channel) * stride + slice % stride;
  }
  [[nodiscard]] int sliceOf(int page) const { return page / (channels * stride) * stride + page % stride; }

  bool operator==(const Stacking&) const = default;
};

}  // namespace limn
