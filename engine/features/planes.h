#pragma once

#include <Eigen/Core>
#include <opencv2/core/mat.hpp>
#include <span>

#include "engine/core/geometry.h"

namespace limn {

// Planes of the encoder's output, in half precision. Copies share their values. Points and boxes are in pixels of
// the image that was encoded, of which `scale` make one pixel here.
class Planes {
 public:
  Planes() = default;
  Planes(cv::Size image, int scale, int depth)
      : values_(image.height / scale * depth, image.width / scale, CV_16F), scale_(scale), depth_(depth) {}

  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] cv::Size size() const { return {values_.cols, values_.rows / depth_}; }

  // `floats` has a row for each plane, from plane `first` on.
  void setRow(int y, const cv::Mat1f& floats, int first = 0) const;
  void getRow(int y, const cv::Mat1f& floats) const;

  // Bilinear; past the border the outermost pixels go on.
  [[nodiscard]] Eigen::VectorXf at(Point point) const;
  [[nodiscard]] Eigen::VectorXf atPixel(cv::Point pixel) const;
  [[nodiscard]] Planes cropped(const cv::Rect& box) const;

 private:
  cv::Mat values_;  // By row, then by plane, so that vector code runs along rows.
  int scale_ = 1;
  int depth_ = 1;
};

// A network's row of interleaved channels, as a row for each of the first `count`.
[[nodiscard]] cv::Mat1f byChannel(std::span<const float> row, int width, int count);

// Four rows of logits hold 2 x 2 pixels each. Writes their probabilities to rows 2y and 2y + 1 of a plane.
void spreadLogits(const cv::Mat1f& logits, int y, const cv::Mat1w& plane);

}  // namespace limn
