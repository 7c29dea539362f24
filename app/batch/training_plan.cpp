#include "app/batch/training_plan.h"

#include <numeric>

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr double kLeastGain = 0.005;
// After a training that gained less, the next waits until this share of the work is new.
constexpr double kNewShareAfterNoGain = 0.2;

}  // namespace

TrainingStep nextStep(const TrainingRecord& record, const std::set<Fingerprint>& finished) {
  const auto added =
      std::ranges::count_if(finished, [&record](Fingerprint some) { return !record.work.contains(some); });
  if (added > 0 && countOf(finished) >= 2 * countOf(record.work)) {
    return TrainingStep::Quick;
  }
  const double needed = record.outcome == TrainingRecord::Outcome::Quick  ? 0
                        : record.outcome == TrainingRecord::Outcome::Gain ? 1
                                                                          : kNewShareAfterNoGain * countOf(finished);
  return !finished.empty() && static_cast<double>(added) >= needed ? TrainingStep::Full : TrainingStep::Rest;
}

TrainingRecord recordAfter(TrainingRecord record, TrainingStep step, std::set<Fingerprint> finished, Training training,
                           std::vector<EdgeClass> classes) {
  const double earlier = training.earlierScore.value_or(0);
  const double gain = training.score.value_or(0) - earlier;
  if (gain > 0) {
    std::erase_if(classes, [&training](const EdgeClass& some) { return !training.model.classes.contains(some.name); });
    const Fingerprint name = fingerprintOf(
        {{earlier, gain}}, std::reduce(finished.begin(), finished.end(), record.model.learned.training()));
    record.model = {.learned = SharedModel(std::move(training.model)).ofTraining(name), .classes = std::move(classes)};
  }
  record.work = std::move(finished);
  record.outcome = step == TrainingStep::Quick ? TrainingRecord::Outcome::Quick
                   : gain >= kLeastGain        ? TrainingRecord::Outcome::Gain
                                               : TrainingRecord::Outcome::NoGain;
  if (training.score) {
    record.scores.erase(record.scores.lower_bound(countOf(record.work)), record.scores.end());
    record.scores[countOf(record.work)] = gain > 0 ? *training.score : earlier;
  }
  return record;
}

}  // namespace limn
