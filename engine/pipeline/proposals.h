#pragma once

#include <map>

#include "engine/pipeline/inference.h"

namespace limn {

// The snapshot's areas that lie on its slice.
[[nodiscard]] std::vector<Area> areasOn(const Snapshot& snapshot);

// Each class's beliefs as curves, outside the checked and excluded areas.
[[nodiscard]] std::vector<Curve> proposalsFrom(const std::map<std::string, Inference>& inferences,
                                               const Snapshot& snapshot, const std::stop_token& stop);

}  // namespace limn
