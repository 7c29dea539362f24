#include "engine/training/trainer.h"

#include <opencv2/core.hpp>

#include "engine/training/fine_tuning.h"
#include "engine/training/fitting.h"
#include "engine/training/survey.h"

namespace limn {
namespace {

// Of the time, roughly.
constexpr double kSurveyShare = 0.04;
constexpr double kNetworkShare = 0.9;

using Progress = std::function<void(double)>;

Progress between(double from, double to, const Progress& whole) {
  return [=](double done) {
    if (whole) {
      whole(std::lerp(from, to, done));
    }
  };
}

// By class. Each head starts as the detectors that suit its class best, at their level.
std::map<std::string, TrainedDetector> trainedDetectors(const TrainingWork& work, const Survey& survey,
                                                        const Model& quick, const Backbone& backbone, int steps,
                                                        const Progress& progress, const std::stop_token& stop) {
  Syllabus syllabus{.items = survey.items, .heads = {}, .channels = survey.channels, .mayTurn = !survey.hasDirection};
  cv::Mat1f mixes;
  for (const auto& [label, model] : quick.classes) {
    syllabus.heads.push_back({label, model.detectors.level});
    cv::Mat1f mix;
    cv::reduce(cv::Mat1f(model.detectors.weights).reshape(1, kBankLevels), mix, 0, cv::REDUCE_SUM);
    mixes.push_back(mix);
  }
  std::map<std::string, TrainedDetector> detectors;
  if (CropPool crops(work, syllabus, stop); !crops.empty()) {
    const auto network = std::make_shared<const TrainedNetwork>(
        fineTuned(withHeads(*backbone.encoder, mixes, survey.channels), crops, steps, progress, stop));
    for (int head = 0; const auto& [label, level] : syllabus.heads) {
      detectors.emplace(label, TrainedDetector{network, head++, level});
    }
  }
  return detectors;
}

void runOnSample(std::span<const TrainedDetector> detectors, Survey& survey, const std::stop_token& stop) {
  for (SampleWindow& window : survey.sample) {
    addTrained(*window.responses, window.pyramid, detectors, stop);
  }
}

std::optional<double> heldBackScore(const Model& model, Survey& survey, const std::shared_ptr<const Backbone>& backbone,
                                    const std::stop_token& stop) {
  runOnSample(model.trainedDetectors(), survey, stop);
  Tally tally;
  for (const auto& [label, form] : survey.classes) {
    const std::vector<TrainingCrop> crops = survey.cropsOf(label, Truth::Part::HeldBack);
    const auto own = model.classes.find(label);
    tally += own == model.classes.end() ? Tally{.truth = lengthOf(crops)}
                                        : tallyOf(own->second, form, crops, backbone, stop);
  }
  return tally.truth > 0 ? std::optional(tally.fMeasure()) : std::nullopt;
}

}  // namespace

Training train(const TrainingWork& work, const std::shared_ptr<const Backbone>& backbone,
               const TrainingOptions& options, const std::stop_token& stop) {
  Survey survey = surveyOf(work, backbone, between(0, kSurveyShare, options.progress), stop);
  Model model{.preset = backbone->preset};
  for (const auto& [label, form] : survey.classes) {
    std::vector<TrainingCrop> crops = survey.cropsOf(label, Truth::Part::Learned);
    crops = lengthOf(crops) > 0 ? crops : survey.cropsOf(label, Truth::Part::HeldBack);
    if (lengthOf(crops) > 0) {
      model.classes[label] = fittedTo(crops, backbone, stop);
    }
  }

  const int steps = backbone->encoder && !model.classes.empty() ? cvCeil(options.effort * 1600) : 0;
  std::map<std::string, TrainedDetector> trained;
  if (steps > 0) {
    trained = trainedDetectors(work, survey, model, *backbone, steps,
                               between(kSurveyShare, kSurveyShare + kNetworkShare, options.progress), stop);
    std::vector<TrainedDetector> all;
    std::ranges::transform(trained, std::back_inserter(all), [](const auto& entry) { return entry.second; });
    runOnSample(all, survey, stop);
  }
  for (auto& [label, own] : model.classes) {
    const auto head = trained.find(label);
    own = tuned(own, head == trained.end() ? std::nullopt : std::optional(head->second), survey.classes.at(label),
                survey.cropsOf(label, Truth::Part::Learned), survey.cropsOf(label, Truth::Part::HeldBack), backbone,
                stop);
  }

  Training training{.model = merged(std::move(model), {&survey.fromStrokes, 1}), .taught = countOf(survey.items)};
  training.score = heldBackScore(training.model, survey, backbone, stop);
  const bool isComparable = options.earlier && sharesDetectors(options.earlier->preset, backbone->preset);
  training.earlierScore = heldBackScore(isComparable ? *options.earlier : Model(), survey, backbone, stop);
  between(0, 1, options.progress)(1);
  return training;
}

}  // namespace limn
