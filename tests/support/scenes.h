// Drawn images whose edges are known exactly, and measures of how well curves follow them.
#pragma once

#include "engine/pipeline/pipeline.h"

namespace limn {

// A grey image in levels of 0..255, drawn on a ground of 128.
class Drawing {
 public:
  explicit Drawing(cv::Size size) : pixels_(size, 128.0F) {}

  // A Gaussian profile whose standard deviation is `width`. A negative depth is dark.
  Drawing& line(const Polyline& course, double depth, double width = 1.1);
  // Raises everything to the right of the endless line from `from` through `to`.
  Drawing& step(Point from, Point to, double height);
  Drawing& noise(double deviation, int seed = 1);

  [[nodiscard]] const cv::Mat1f& pixels() const { return pixels_; }
  // With the built-in backbone.
  [[nodiscard]] Snapshot snapshot(std::vector<Mark> marks = {}) const;

 private:
  cv::Mat1f pixels_;
};

[[nodiscard]] std::shared_ptr<const Backbone> testBackbone();

// Horizontal, at height y, with a sine wave on it.
[[nodiscard]] Polyline wave(double left, double right, double y, double amplitude = 6, double period = 150);
[[nodiscard]] Polyline circle(Point centre, double radius);
// Curves all over an image, about 45 px apart.
[[nodiscard]] std::vector<Polyline> wavesAcross(cv::Size size);

// Along the part of `course` between two lengths from its start.
[[nodiscard]] Mark strokeAlong(const Polyline& course, double from, double to, MarkKind kind = MarkKind::Edge);

// The share of `truth` that has an edge within `tolerance`.
[[nodiscard]] double coverage(const std::vector<Curve>& curves, const Polyline& truth, double tolerance = 2);
[[nodiscard]] double totalLength(const std::vector<Curve>& curves);

}  // namespace limn
