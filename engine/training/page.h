// A window of a finished image, where it is known of every ridge whether it is an edge.
#pragma once

#include "engine/pipeline/candidates.h"

namespace limn {

struct Page {
  std::shared_ptr<const Responses> responses;
  Guidance guidance;              // Only the areas that are left out.
  std::vector<Polyline> edges{};  // Of one class, by one person, in the image's coordinates.
  double tolerance = 0;           // In pixels of the image.
};

// Hands out each of a page's true pixels once, to the first line that comes near it.
class Claims {
 public:
  explicit Claims(const Page& page);

  // The share of the line that gets one. It is in the coordinates of the page's window.
  float shareOf(const Polyline& line);

 private:
  cv::Mat1b unclaimed_;
  std::vector<cv::Point> offsets_;
};

// A page's ridges under one focus, beside its truth.
struct Comparison {
  Candidates candidates;
  std::vector<float> hits;  // For each link, the share of it that has a true pixel of its own.
};

// The strongest links choose first.
[[nodiscard]] Comparison compare(const Page& page, const Focus& focus);

[[nodiscard]] double lengthOf(std::span<const Page> pages);

// The mix of detectors whose ridges match the edges best. Only mixes that weigh each detector by how well
// it does alone are tried, and those of the best kind's levels, since a few images would let a free search
// fit their accidents.
[[nodiscard]] Focus bestFocus(std::span<const Page> pages, const std::stop_token& stop);

}  // namespace limn
