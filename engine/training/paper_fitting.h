#pragma once

#include "engine/training/training_crop.h"

namespace limn {

// Gives the model, which has its detectors, the paper's mixtures and dictionary.
void fitAsInThePaper(ClassModel& model, std::span<const TrainingCrop> crops, int cellSize);

}  // namespace limn
