// A window of a finished image, where it is known of every ridge whether it is an edge.
#pragma once

#include "engine/learning/candidates.h"

namespace limn {

struct TrainingCrop {
  std::shared_ptr<const Responses> responses;
  std::shared_ptr<const ImageStatistics> statistics;  // Of the whole image.
  std::vector<Area> areas{};                          // Only those that are left out.
  std::vector<Polyline> edges{};                      // Of one class, by one person, in the image's coordinates.
  double tolerance = 0;                               // In pixels of the image.

  // Those edges in the window, with 255 on them.
  [[nodiscard]] cv::Mat1b truth() const;
  // Of the curves, which are at that level of the window, the stretches that are not left out. In the window.
  [[nodiscard]] std::vector<Polyline> countedParts(const Polyline& curve, int level) const;
};

[[nodiscard]] double lengthOf(std::span<const TrainingCrop> crops);

// Hands out each true pixel once, to the first line that comes near it.
class Claims {
 public:
  Claims(const cv::Mat1b& truth, double tolerance);

  // The share of the line that gets one.
  float shareOf(const Polyline& line);

 private:
  cv::Mat1b unclaimed_;
  std::vector<cv::Point> offsets_;
};

// A crop's ridges under some detectors, beside its truth.
struct Comparison {
  RidgeGraph graph;
  // For each link:
  std::vector<float> ranks{};    // The detectors' response along it and its curve, as propagation will pool it.
  std::vector<float> lengths{};  // In pixels of the image; zero if it is left out.
  std::vector<float> hits{};     // The share of it that has a true pixel of its own. The highest links choose first.
};

[[nodiscard]] Comparison compare(const TrainingCrop& crop, const DetectorWeights& detectors);

// The mix of detectors whose ridges match the edges best. Only mixes that weigh each detector by how well
// it does alone are tried, and those of the best kind's levels, since a few images would let a free search
// fit their accidents.
[[nodiscard]] DetectorWeights bestDetectors(std::span<const TrainingCrop> crops, const std::stop_token& stop);

}  // namespace limn
