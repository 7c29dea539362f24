#include "engine/training/trainer.h"

#include <set>

#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/proposals.h"
#include "engine/training/fitting.h"

namespace limn {
namespace {

constexpr int kMostBlocks = 2;

// Hands are less exact on larger images.
double toleranceFor(cv::Size image) { return std::clamp(0.002 * std::hypot(image.width, image.height), 3.0, 8.0); }

// The sample, and of a large image also the blocks with the most edge, which the sample may miss.
std::vector<std::shared_ptr<const Responses>> windowsOf(FeatureCache& cache, std::span<const Mark> marks,
                                                        const std::stop_token& stop) {
  std::vector<std::shared_ptr<const Responses>> windows = cache.sample();
  const Tiling& tiling = cache.tiling();
  std::map<int, int> pointsByBlock;
  for (const Mark& mark : tiling.count() > 1 ? marks : std::span<const Mark>()) {
    for (const Point point : resampled(mark.points, 16)) {
      ++pointsByBlock[tiling.tilesIn(tiling.blockOf(tiling.tileAt(point)).core).front()];
    }
  }
  for (int i = 0; i < kMostBlocks && !pointsByBlock.empty(); ++i) {
    const auto busiest = std::ranges::max_element(pointsByBlock, {}, [](const auto& entry) { return entry.second; });
    windows.push_back(cache.responses(busiest->first, stop));
    pointsByBlock.erase(busiest);
  }
  return windows;
}

}  // namespace

void Trainer::addFinished(std::span<const Snapshot> people, const std::stop_token& stop) {
  const Snapshot& first = people.front();
  FeatureCache cache({first.image, backbone_->bank, first.settings.denoise}, {}, stop);
  for (const auto& responses : windowsOf(cache, first.marks, stop)) {
    pixels_ += responses->window.area();
    for (const Snapshot& person : people) {
      Annotated annotated{
          {.responses = responses, .statistics = cache.statistics(), .tolerance = toleranceFor(cache.size())}};
      std::ranges::copy_if(areasOn(person), std::back_inserter(annotated.blank.areas),
                           [](const Area& area) { return area.kind != AreaKind::Checked; });
      const Zones zones(annotated.blank.areas);
      for (const Mark& mark : person.marks) {
        if (mark.kind != MarkKind::Edge || mark.slice != person.slice) {
          continue;
        }
        for (const Polyline& stretch : clipped(mark.settled.empty() ? mark.points : mark.settled, responses->window)) {
          std::ranges::copy(zones.partsIn(Zones::Zone::Open, stretch), std::back_inserter(annotated.edges[mark.label]));
        }
      }
      annotated_.push_back(std::move(annotated));
    }
  }
}

void Trainer::addUnfinished(Snapshot snapshot, const std::stop_token& stop) {
  snapshot.backbone = backbone_;
  snapshot.model = {};
  snapshot.detail = Detail::Learning;
  fromMarks_.push_back(*Pipeline().run(snapshot, stop).taught);
}

Model Trainer::finish(const std::stop_token& stop) const {
  std::set<std::string> labels;
  for (const Annotated& annotated : annotated_) {
    for (const auto& [label, edges] : annotated.edges) {
      labels.insert(label);
    }
  }
  Model model{.preset = backbone_->preset};
  for (const std::string& label : labels) {
    std::vector<TrainingCrop> crops;
    crops.reserve(annotated_.size());
    for (const Annotated& annotated : annotated_) {
      crops.emplace_back(annotated.blank).edges =
          annotated.edges.contains(label) ? annotated.edges.at(label) : std::vector<Polyline>();
    }
    if (lengthOf(crops) > 0) {
      model.classes[label] = fittedTo(crops, backbone_, stop);
    }
  }
  return merged(std::move(model), fromMarks_);
}

}  // namespace limn
