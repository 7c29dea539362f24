#pragma once

#include "engine/pipeline/experience.h"
#include "engine/pipeline/model.h"
#include "engine/training/page.h"

namespace limn {

// The detectors, mixtures, dictionary and bias that find the pages' edges best. There must be an edge.
[[nodiscard]] Experience fittedTo(std::span<const Page> pages, const Model& model, const std::stop_token& stop);

}  // namespace limn
