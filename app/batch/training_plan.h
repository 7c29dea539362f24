// When to train in the background, and what to make of the outcome.
#pragma once

#include "app/batch/training_record.h"
#include "engine/training/trainer.h"

namespace limn {

// A quick training comes before a full one whenever the finished work has doubled, as it has at first.
enum class TrainingStep { Rest, Quick, Full };

[[nodiscard]] TrainingStep nextStep(const TrainingRecord& record, const std::set<Fingerprint>& finished);

// After that step. The new model takes the place of the old only if it has done better.
[[nodiscard]] TrainingRecord recordAfter(TrainingRecord record, TrainingStep step, std::set<Fingerprint> finished,
                                         Training training, std::vector<EdgeClass> classes);

}  // namespace limn
