#pragma once

#include <opencv2/core/mat.hpp>
#include <utility>

namespace limn {

// An upright image, read a window at a time. Safe to read from several threads.
class TileSource {
 public:
  virtual ~TileSource() = default;

  [[nodiscard]] virtual cv::Size size() const = 0;
  // Three channels are red, green and blue; any other number means nothing in particular.
  [[nodiscard]] virtual int channels() const = 0;
  // New float pixels in the image's own units, NaN where there is no data. Throws Error.
  [[nodiscard]] virtual cv::Mat read(const cv::Rect& window) const = 0;

  [[nodiscard]] cv::Rect bounds() const { return {{}, size()}; }
};

// Pixels of any depth that are already in memory.
class MemorySource final : public TileSource {
 public:
  explicit MemorySource(cv::Mat pixels) : pixels_(std::move(pixels)) {}

  [[nodiscard]] cv::Size size() const override { return pixels_.size(); }
  [[nodiscard]] int channels() const override { return pixels_.channels(); }
  [[nodiscard]] cv::Mat read(const cv::Rect& window) const override {
    cv::Mat floats;
    pixels_(window).convertTo(floats, CV_32F);
    return floats;
  }

 private:
  cv::Mat pixels_;
};

}  // namespace limn
