#pragma once

#include "engine/core/tiles.h"
#include "engine/diffusion/flow_settings.h"

namespace limn {

// Runs the flow over any part of an image, in tiles that stay in the processor's cache. Tiles lie
// on a fixed grid, so a pixel's value does not depend on which part was asked for.
class FieldEstimator {
 public:
  // It refers to `image`.
  FieldEstimator(const TileSource& image, FlowParameters parameters);

  // The cores that touch `region`, in raster order.
  [[nodiscard]] std::vector<cv::Rect> tilesIn(const cv::Rect& region) const;

  // A field for each channel, with NaN where the image has no data.
  struct Estimate {
    std::vector<DerivativeField> noisy;
    std::vector<DerivativeField> clean;
  };
  [[nodiscard]] Estimate estimateTile(const cv::Rect& core, const std::stop_token& stop = {}) const;

  // The clean fields, on all threads.
  [[nodiscard]] std::vector<DerivativeField> estimate(const cv::Rect& region, const std::stop_token& stop = {}) const;

 private:
  const TileSource& image_;
  FlowParameters parameters_;
  int halo_;
  int side_;
};

}  // namespace limn
