#pragma once

#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

namespace limn {

struct State {
  int patch;
  float weight;
};

// A grid of cells, each with a weight for the few dictionary patches that it may hold: first the
// evidence m_p, and after propagation the belief b_p.
struct Field {
  static constexpr int kMostStates = 20;  // In one cell.

  cv::Size cells;
  cv::Point origin;  // The first cell's corner, in pixels.
  std::vector<State> states;
  std::vector<int> starts{0};  // Where each cell's states begin, in raster order; then their end.

  [[nodiscard]] std::span<const State> of(int cell) const {
    return {states.begin() + starts[cell], states.begin() + starts[cell + 1]};
  }
  // Makes the states added since the last call those of the next cell.
  void finishCell() { starts.push_back(static_cast<int>(states.size())); }
};

}  // namespace limn
