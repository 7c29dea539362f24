// How well two patches go side by side:  psi(a, b) = sum_l pi_l exp(-Chamfer(a * b, E_l) / sigma^2),
// where a * b is the patch that straddles their border. The distance is taken half by half, so psi
// depends only on the halves that touch. It is divided by its marginals, so that it does not count
// the patches' own frequencies again.
#pragma once

#include <opencv2/core/mat.hpp>

#include "engine/learning/paper/shape_dictionary.h"

namespace limn {

// Along one axis: `first` is the cell to the left or above.
struct AxisAffinity {
  std::vector<int> rowOf;     // For each patch as the first.
  std::vector<int> columnOf;  // For each patch as the second.
  cv::Mat1f table;

  [[nodiscard]] float operator()(int first, int second) const { return table(rowOf[first], columnOf[second]); }
};

struct Affinity {
  AxisAffinity across;
  AxisAffinity down;
};

[[nodiscard]] Affinity affinityOf(const ShapeDictionary& dictionary, float sigmaSquared);

}  // namespace limn
