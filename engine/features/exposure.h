#pragma once

#include <span>

#include "engine/core/tile_source.h"

namespace limn {

// Maps pixels of any range and any number of channels to RGB in about 0..1, for the bank and for
// the screen. Unless they are red, green and blue, their mean gives the brightness and the two main directions
// in which they differ give the colour.
class Exposure {
 public:
  static constexpr int kMostChannels = 13;

  // Measured once, on fixed windows of the image.
  Exposure(const TileSource& image, std::span<const cv::Rect> windows);

  // `pixels` are floats without NaN.
  [[nodiscard]] cv::Mat3f toRgb(const cv::Mat& pixels) const;
  // What RGB leaves out of more than three channels: the next directions in which they differ. Otherwise empty.
  [[nodiscard]] cv::Mat furtherChannels(const cv::Mat& pixels) const;
  // Each channel in about 0..1, unless there is only one or they are red, green and blue. Unlike the directions in
  // which they differ, these mean the same in every image. Of over kMostChannels, neighbours are averaged.
  [[nodiscard]] cv::Mat stretchedChannels(const cv::Mat& pixels) const;
  // As toRgb, for differences between pixels.
  [[nodiscard]] cv::Mat3f slopesToRgb(const cv::Mat& slopes) const;

 private:
  cv::Mat1d transform_;  // Three rows: a weight for each channel, then an offset.
  cv::Mat1d further_;    // Likewise.
  cv::Mat1d stretch_;
};

}  // namespace limn
