#pragma once

#include "engine/contours/selection.h"

namespace limn {

struct Contour {
  Polyline points;
  float probability = 0;
};

struct LinkingInput {
  const RidgeGraph& graph;
  const cv::Mat1f& response;  // The plane whose crests the graph is.
  std::span<const float> probabilities;
  std::span<const float> contrasts;  // Of the image, across the middle of each link.
  std::span<const Marking> markings;
  std::span<const Polyline> drawn;  // The edge marks, which contours join but do not repeat.
};

// Smooth sub-pixel curves along the links that are at least `threshold` likely. Curves that meet
// share a vertex. `tolerance` is how far dropping vertices may move a curve.
[[nodiscard]] std::vector<Contour> linkContours(const LinkingInput& input, float threshold, double tolerance);

}  // namespace limn
