#pragma once

#include "engine/training/training_crop.h"

namespace limn {

// The model that finds the crops' edges best. There must be an edge.
[[nodiscard]] ClassModel fittedTo(std::span<const TrainingCrop> crops, const std::shared_ptr<const Backbone>& backbone,
                                  const std::stop_token& stop);

}  // namespace limn
