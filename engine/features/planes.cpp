#include "engine/features/planes.h"

#include <opencv2/core.hpp>

#include "engine/kernels/rows.h"

namespace limn {

void Planes::setRow(int y, const cv::Mat1f& floats, int first) const {
  floats.convertTo(values_.rowRange(y * depth_ + first, y * depth_ + first + floats.rows), CV_16F);
}

void Planes::getRow(int y, const cv::Mat1f& floats) const {
  values_.rowRange(y * depth_, (y + 1) * depth_).convertTo(floats.colRange(0, values_.cols), CV_32F);
}

Eigen::VectorXf Planes::atPixel(cv::Point pixel) const {
  const int x = std::clamp(pixel.x, 0, size().width - 1);
  const int y = std::clamp(pixel.y, 0, size().height - 1);
  Eigen::VectorXf values(depth_);
  for (int plane = 0; plane < depth_; ++plane) {
    values(plane) = values_.ptr<cv::float16_t>(y * depth_ + plane)[x];
  }
  return values;
}

Eigen::VectorXf Planes::at(Point point) const {
  const Point place = point / scale_ - Point(0.5, 0.5);
  const cv::Point corner = pixelAt(place);
  const auto dx = static_cast<float>(place.x - corner.x);
  const auto dy = static_cast<float>(place.y - corner.y);
  return (1 - dy) * ((1 - dx) * atPixel(corner) + dx * atPixel(corner + cv::Point(1, 0))) +
         dy * ((1 - dx) * atPixel(corner + cv::Point(0, 1)) + dx * atPixel(corner + cv::Point(1, 1)));
}

Planes Planes::cropped(const cv::Rect& box) const {
  Planes part = *this;
  if (!values_.empty()) {
    part.values_ =
        values_({box.y / scale_ * depth_, box.br().y / scale_ * depth_}, {box.x / scale_, box.br().x / scale_});
  }
  return part;
}

cv::Mat1f byChannel(std::span<const float> row, int width, int count) {
  cv::Mat1f channels;
  cv::transpose(cv::Mat1f(width, countOf(row) / width, const_cast<float*>(row.data())).colRange(0, count), channels);
  return channels;
}

void spreadLogits(const cv::Mat1f& logits, int y, const cv::Mat1w& plane) {
  cv::Mat pairs;
  for (const int dy : {0, 1}) {
    cv::merge(std::vector<cv::Mat>{logits.row(2 * dy), logits.row(2 * dy + 1)}, pairs);
    toProbabilities({pairs.ptr<float>(), 2 * pairs.total()}, cv::Mat1w(plane)[2 * y + dy]);
  }
}

}  // namespace limn
