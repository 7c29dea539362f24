#pragma once

#include "engine/pipeline/lesson.h"

namespace limn {

// For each link, the log-odds that it is a wanted edge, before its neighbours are heard: from the
// detectors, the mixtures, and the marks on its own strand.
[[nodiscard]] std::vector<float> logOddsOf(const Candidates& candidates, const Lesson& lesson);

}  // namespace limn
