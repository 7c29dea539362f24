#pragma once

#include <limits>
#include <opencv2/core/mat.hpp>
#include <utility>

namespace limn {

// An upright image, read a window at a time. Safe to read from several threads.
class TileSource {
 public:
  virtual ~TileSource() = default;

  [[nodiscard]] virtual cv::Size size() const = 0;
  [[nodiscard]] virtual int channels() const = 0;
  // Whether they are red, green and blue. Otherwise they mean nothing in particular.
  [[nodiscard]] virtual bool isColour() const { return channels() == 3; }
  // New float pixels in the image's own units, NaN where there is no data. Throws Error.
  [[nodiscard]] virtual cv::Mat read(const cv::Rect& window) const = 0;

  // The same at a size that is `factor` times smaller, if the file stores one. Otherwise empty.
  [[nodiscard]] virtual cv::Mat readOverview(const cv::Rect& /*window*/, int /*factor*/) const { return {}; }

  [[nodiscard]] cv::Rect bounds() const { return {{}, size()}; }
};

// Makes the masked ones of those pixels NaN.
inline void markNoData(cv::Mat& pixels, const cv::Mat1b& mask) {
  pixels.setTo(std::numeric_limits<float>::quiet_NaN(), mask);
}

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
