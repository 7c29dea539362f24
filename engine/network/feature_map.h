#pragma once

#include <deque>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace limn {

struct Shape {
  cv::Size size;
  int depth = 0;  // Floats in a pixel.

  bool operator==(const Shape&) const = default;
};

// A layer's output, of which only the rows that are still needed are held. It lies in a frame of
// zeros one pixel wide, which is the convolutions' padding.
class FeatureMap {
 public:
  explicit FeatureMap(Shape shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  // Rows above this have been added.
  [[nodiscard]] int end() const { return end_; }

  // The first pixel of a row that is held, or of the frame's rows, -1 and the height.
  [[nodiscard]] float* row(int y) const { return rows_[y + 1]; }
  [[nodiscard]] std::span<float> floatsOf(int y) const {
    return {row(y), static_cast<size_t>(shape_.size.width) * shape_.depth};
  }
  // Without the frame. All its rows must have been added at once.
  [[nodiscard]] cv::Mat1f whole() const {
    return strips_.front().floats.colRange(shape_.depth, (shape_.size.width + 1) * shape_.depth);
  }
  [[nodiscard]] std::span<float* const> rows(int first, int count) const {
    return std::span(rows_).subspan(first + 1, count);
  }

  // Adds the rows above `end`, for the caller to fill.
  void growTo(int end);
  void releaseAbove(int y);

 private:
  struct Strip {
    int end;
    cv::Mat1f floats;
  };

  Shape shape_;
  cv::Mat1f zeros_;
  std::deque<Strip> strips_;
  std::vector<float*> rows_;
  int end_ = 0;
};

}  // namespace limn
