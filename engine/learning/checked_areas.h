#pragma once

#include "engine/learning/detector_weights.h"

namespace limn {

// The strongest ridges that the user left unmarked in checked areas: examples of what is no edge.
[[nodiscard]] std::vector<StrokeFeatures> unmarkedRidges(std::span<const std::shared_ptr<const Responses>> windows,
                                                         const DetectorWeights& detectors, const Guidance& guidance);

}  // namespace limn
