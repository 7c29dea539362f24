// Which of the image's curves are wanted, when they fall into distinct families.
//
// For each filter a mixture is fitted to the image's own curves. A split says that only some of one
// mixture's components are wanted. Splits and "all are wanted" are weighed against each other by
// how well they predict the marks. A split is plausible only if the components are really apart,
// which keeps a few marks from latching on to a chance division of one broad family.
#pragma once

#include <span>
#include <vector>

#include "engine/mixture/example.h"

namespace limn {

// The columns of the samples that hold one filter's responses.
struct Columns {
  int first = 0;
  int count = 0;
};

class Families {
 public:
  struct OfFilter {
    Columns columns;
    GaussianMixture mixture;
    Eigen::ArrayXf unwanted;  // For each component, the probability that a split rules it out.
    float relevance = 0;      // The probability that this filter's responses decide.
  };

  Families() = default;  // All are wanted.
  Families(const Samples& curves, std::span<const Example> examples, std::span<const Columns> filters);

  // For each row, the probability that it belongs to a wanted family.
  [[nodiscard]] Eigen::ArrayXf wanted(const Eigen::ArrayXXf& values) const;
  [[nodiscard]] const std::vector<OfFilter>& filters() const { return filters_; }

 private:
  std::vector<OfFilter> filters_;
};

}  // namespace limn
