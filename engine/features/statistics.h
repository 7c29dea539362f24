// What is usual in one image, against which its marks are judged.
#pragma once

#include "engine/features/responses.h"

namespace limn {

// z = transform (x - mean) is standard normal over the image, once unit noise is added to the descriptor x. So a
// plane that hardly varies in this image counts for nothing.
struct Whitening {
  Eigen::VectorXf mean;
  Eigen::MatrixXf transform;  // Lower triangular.

  // Planes that the descriptor lacks, as one from an image with fewer channels does, are taken to be average.
  [[nodiscard]] Eigen::VectorXf operator()(const Eigen::VectorXf& descriptor) const;
  // The covariance of that noise, after whitening.
  [[nodiscard]] Eigen::MatrixXf noise() const { return transform * transform.transpose(); }
};

struct ImageStatistics {
  std::vector<Detector> detectors;
  std::vector<float> extents{};  // For each, the length of edge that it finds, in pixels of the image per pixel.
  std::vector<float> peaks{};    // For each, its height on the clearest edges.
  // By level, if the bank has descriptors. A curve is compared with the image's curves, a region with all of it.
  std::vector<Whitening> curves{};
  std::vector<Whitening> regions{};
};

[[nodiscard]] ImageStatistics statisticsOf(std::span<const std::shared_ptr<const Responses>> windows);

}  // namespace limn
