#pragma once

#include "engine/contours/selection.h"
#include "engine/contours/strands.h"
#include "engine/pipeline/focus.h"

namespace limn {

// Every ridge in one window that might be an edge, in the coordinates of the focus's level.
struct Candidates {
  struct Piece {
    Traits traits;
    float strength;  // The mean of its links'.
    int length;
    Marking marking;  // At its middle.
  };

  cv::Mat1f response;
  std::vector<Polyline> drawn;  // The edge marks.
  RidgeGraph graph;
  std::vector<Strand> strands;
  std::vector<Piece> pieces;

  // For each link:
  std::vector<float> strengths;  // The response's mean height, which marks do not raise.
  std::vector<float> contrasts;
  std::vector<Marking> markings;
  std::vector<int> pieceOf;
};

[[nodiscard]] Candidates candidatesIn(const Responses& responses, const Focus& focus, const Guidance& guidance);

}  // namespace limn
