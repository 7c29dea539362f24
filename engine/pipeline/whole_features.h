#pragma once

#include "engine/graph/linking.h"
#include "engine/learning/candidates.h"

namespace limn {

// The contours along the links that are at least that likely, each made one feature of that form. They are in the
// coordinates of the working level, as are the ends of the curves that were accepted in bulk.
[[nodiscard]] std::vector<Contour> wholeFeaturesOf(const Candidates& candidates, std::span<const float> probabilities,
                                                   float threshold, Form form, const Polyline& acceptedEnds);

}  // namespace limn
