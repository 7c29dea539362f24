#include "engine/training/fitting.h"

#include <opencv2/core.hpp>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/evaluation/annotator.h"
#include "engine/graph/masks.h"
#include "engine/learning/link_beliefs.h"
#include "engine/pipeline/tile_beliefs.h"
#include "engine/training/paper_fitting.h"

namespace limn {
namespace {

using Crops = std::span<const TrainingCrop>;

constexpr float kWeight = 30;  // Of finished work, in strokes.
constexpr double kMostSearchedPixels = 15e6;
constexpr int kRounds = 40;  // Of choosing examples.
constexpr int kLargestBias = 4;
constexpr double kBiasPrice = 0.002;
// F alone would have every model draw much the same length, however busy its teacher was.
constexpr double kLengthWeight = 0.15;
// Examples are judged on the very images that they come from, so they must win by this much.
constexpr double kExamplesHandicap = 0.015;
// Closed curves are worth having, even at a slight loss.
constexpr double kClosureBonus = 0.003;

std::vector<TrainingCrop> someOf(Crops crops) {
  std::vector<TrainingCrop> withEdges;
  double pixels = 0;
  for (const TrainingCrop& crop : crops) {
    if (!crop.edges.empty()) {
      pixels += withEdges.emplace_back(crop).responses->window.area();
    }
  }
  const size_t count =
      std::clamp<size_t>(cvCeil(countOf(withEdges) * kMostSearchedPixels / pixels), 1, withEdges.size());
  std::vector<TrainingCrop> some;
  for (size_t i = 0; i < count; ++i) {
    some.push_back(withEdges[i * withEdges.size() / count]);
  }
  return some;
}

// A model at work on one crop. Its form and its bias can be changed without looking at the image again.
class Trial {
 public:
  Trial(const TrainingCrop& crop, const ClassModel& model, const std::shared_ptr<const Backbone>& backbone,
        const std::stop_token& stop)
      : crop_(crop),
        classifier_(learn({.model = model, .backbone = backbone}, *crop.statistics, {})),
        candidates_(candidatesIn(*crop.responses, classifier_, {}, stop)) {}

  // In the window, the likeliest first.
  [[nodiscard]] std::vector<Polyline> curves(Form form, float bias) {
    classifier_.givenForm = form;
    if (std::exchange(classifier_.bias, bias) != bias && classifier_.shapes) {  // The paper's cells depend on it.
      candidates_ = candidatesIn(*crop_.responses, classifier_, {});
    }
    std::vector<Contour> contours =
        contoursOf(candidates_, linkProbabilities(candidates_, classifier_, classifier_.parameters()), 0.5F);
    std::ranges::stable_sort(contours, std::greater(), &Contour::probability);
    std::vector<Polyline> lines;
    for (const Contour& contour : contours) {
      std::ranges::move(crop_.countedParts(contour.points, classifier_.detectors.level), std::back_inserter(lines));
    }
    return lines;
  }

  // Of the curves, and of their part that is right.
  [[nodiscard]] cv::Vec2d lengths(Form form, float bias) {
    Claims claims(crop_.truth(), crop_.tolerance);
    cv::Vec2d total;
    for (const Polyline& line : curves(form, bias)) {
      total += lengthOf(line) * cv::Vec2d(1, claims.shareOf(line));
    }
    return total;
  }

 private:
  const TrainingCrop& crop_;
  Classifier classifier_;
  Candidates candidates_;
};

// As a user would choose them: going round the crops, and marking the worst error that the examples so far leave.
std::vector<Example> examplesFrom(Crops crops, ClassModel model, const std::shared_ptr<const Backbone>& backbone,
                                  const std::stop_token& stop) {
  const int level = model.detectors.level;
  model.decoderShare = 1;
  for (int round = 0; round < kRounds; ++round) {
    const TrainingCrop& crop = crops[crops.size() > kRounds ? round * crops.size() / kRounds : round % crops.size()];
    cv::Mat1b found(crop.responses->window.size(), 0);
    for (const Polyline& line :
         model.examples.empty() ? std::vector<Polyline>() : Trial(crop, model, backbone, stop).curves(Form::Lines, 0)) {
      drawLine(found, line, 1, 255);
    }
    if (const std::optional<Mark> mark = correctionOf(found, crop.truth(), crop.tolerance, kStrokeLength << level)) {
      const StrokeFeatures features = featuresAlong(*crop.responses, crop.responses->toImage(mark->points, 0));
      model.examples.push_back({.isEdge = mark->kind == MarkKind::Edge, .patches = features.levels.at(level).patches});
      model.examples = portable(std::move(model.examples));
    }
  }
  return model.examples;
}

// Sets the form and the bias. Returns the F-measure then, less a price for the curves' length being another than the
// truth's.
double tune(ClassModel& model, Crops crops, const std::shared_ptr<const Backbone>& backbone,
            const std::stop_token& stop) {
  std::vector<std::optional<Trial>> trials(crops.size());
  inParallel(countOf(crops), [&](int i) { trials[i].emplace(crops[i], model, backbone, stop); });
  const double truth = lengthOf(crops);
  double best = -HUGE_VAL;
  const auto consider = [&](Form form, float bias) {
    throwIfStopped(stop);
    std::vector<cv::Vec2d> lengths(crops.size());
    inParallel(countOf(crops), [&](int i) { lengths[i] = trials[i]->lengths(form, bias); });
    const cv::Scalar sums = cv::sum(lengths);
    // Of nearly equal biases, the one that leaves most room on both sides for another image.
    const double merit = (2 * sums[1] - kLengthWeight * std::abs(sums[0] - truth)) / (sums[0] + truth) -
                         kBiasPrice * square(bias) + (form == Form::Lines ? 0 : kClosureBonus);
    if (merit > best) {
      best = merit;
      model.form = form;
      model.bias = bias;
    }
  };
  for (int bias = -kLargestBias; bias <= kLargestBias; ++bias) {
    consider(Form::Lines, static_cast<float>(bias));
  }
  for (const float step : {0.5F, 0.25F, 0.125F}) {
    const auto [form, middle] = std::pair(*model.form, model.bias);
    for (const Form other :
         step == 0.5F && backbone->decoder ? std::vector{form, Form::Cells, Form::Outlines} : std::vector{form}) {
      consider(other, middle - step);
      consider(other, middle + step);
    }
  }
  return best;
}

}  // namespace

ClassModel fittedTo(Crops crops, const std::shared_ptr<const Backbone>& backbone, const std::stop_token& stop) {
  const std::vector<TrainingCrop> some = someOf(crops);
  // Crops without edges teach where to stop, so all are kept unless there are too many.
  const bool areFew =
      std::ssize(some) == std::ranges::count_if(crops, [](const TrainingCrop& crop) { return !crop.edges.empty(); });
  const Crops judged = areFew ? crops : some;
  ClassModel model{.weight = kWeight, .detectors = bestDetectors(some, stop)};
  if (!backbone->decoder) {
    fitAsInThePaper(model, crops, backbone->shapes->cellSize());
    tune(model, judged, backbone, stop);
    return model;
  }
  model.network = backbone->identity;
  model.examples = examplesFrom(crops, model, backbone, stop);
  std::pair<double, ClassModel> best{-HUGE_VAL, {}};
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    model.decoderShare = share;
    if (const double merit = tune(model, judged, backbone, stop) - share * kExamplesHandicap; merit > best.first) {
      best = {merit, model};
    }
  }
  return best.second;
}

}  // namespace limn
