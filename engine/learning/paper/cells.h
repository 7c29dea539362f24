// The paper's Markov field: a grid of cells, each of which holds one patch of the shape dictionary. A cell's evidence
// for patch x is  log m(x) = log pi_x + the sum, over x's edge pixels, of the log-ratio of on-edge to off-edge.
#pragma once

#include <stop_token>

#include "engine/inference/propagation.h"
#include "engine/learning/paper/affinity.h"

namespace limn {

// The ratio under a mark: patches that contradict it get no weight, unless all do.
inline constexpr float kMarkedRatio = 12;

class CellBeliefs {
 public:
  // Each cell keeps its likeliest patches; one with no ratio above `background` holds only the empty one. The grid
  // starts `shift` pixels above and left of the plane, where the plane is mirrored.
  CellBeliefs(const cv::Mat1f& ratios, float background, const ShapeDictionary& dictionary, const Affinity& affinity,
              int shift, const PropagationOptions& options, const std::stop_token& stop = {});

  // The probability that an edge passes through a pixel or one of its eight neighbours in the cell.
  [[nodiscard]] float probabilityNear(cv::Point pixel) const;

 private:
  void addCells(const cv::Mat1f& padded, float background);
  void keepLikeliest(std::span<const float> scores);

  const ShapeDictionary& dictionary_;
  int shift_;
  cv::Size cells_;
  MarkovField field_;
  std::vector<int> patches_;  // For each state.
  std::vector<float> beliefs_;
};

}  // namespace limn
