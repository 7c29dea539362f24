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
std::vector<std::shared_ptr<const Responses>> windowsOf(Scene& scene, std::span<const Mark> marks,
                                                        const std::stop_token& stop) {
  std::vector<std::shared_ptr<const Responses>> windows = scene.sample();
  const Tiling& tiling = scene.tiling();
  std::map<int, int> pointsByBlock;
  for (const Mark& mark : tiling.count() > 1 ? marks : std::span<const Mark>()) {
    for (const Point point : resampled(mark.points, 16)) {
      ++pointsByBlock[tiling.tilesIn(tiling.blockOf(tiling.tileAt(point)).core).front()];
    }
  }
  for (int i = 0; i < kMostBlocks && !pointsByBlock.empty(); ++i) {
    const auto busiest = std::ranges::max_element(pointsByBlock, {}, [](const auto& entry) { return entry.second; });
    windows.push_back(scene.responses(busiest->first, stop));
    pointsByBlock.erase(busiest);
  }
  return windows;
}

}  // namespace

void Trainer::addFinished(std::span<const Snapshot> people, const std::stop_token& stop) {
  Snapshot first = people.front();
  first.model = model_;
  Scene scene(first, {}, stop);
  for (const auto& responses : windowsOf(scene, first.marks, stop)) {
    pixels_ += responses->window.area();
    for (const Snapshot& person : people) {
      Sheet sheet{{.responses = responses, .guidance = {}, .tolerance = toleranceFor(scene.size())}};
      std::ranges::copy_if(areasOn(person), std::back_inserter(sheet.blank.guidance.areas),
                           [](const Area& area) { return area.kind != AreaKind::Checked; });
      const Zones zones(sheet.blank.guidance.areas);
      for (const Mark& mark : person.marks) {
        if (mark.kind != MarkKind::Edge || mark.slice != person.slice) {
          continue;
        }
        for (const Polyline& stretch : clipped(mark.settled.empty() ? mark.points : mark.settled, responses->window)) {
          std::ranges::copy(zones.partsIn(Zones::Zone::Open, stretch), std::back_inserter(sheet.edges[mark.label]));
        }
      }
      sheets_.push_back(std::move(sheet));
    }
  }
}

void Trainer::addUnfinished(Snapshot snapshot, const std::stop_token& stop) {
  snapshot.model = model_;
  snapshot.knowledge = {};
  snapshot.detail = Detail::Lessons;
  fromMarks_.push_back(*Pipeline().run(snapshot, stop).taught);
}

Knowledge Trainer::finish(const std::stop_token& stop) const {
  std::set<std::string> labels;
  for (const Sheet& sheet : sheets_) {
    for (const auto& [label, edges] : sheet.edges) {
      labels.insert(label);
    }
  }
  Knowledge knowledge{.preset = model_->preset};
  for (const std::string& label : labels) {
    std::vector<Page> pages;
    pages.reserve(sheets_.size());
    for (const Sheet& sheet : sheets_) {
      pages.emplace_back(sheet.blank).edges =
          sheet.edges.contains(label) ? sheet.edges.at(label) : std::vector<Polyline>();
    }
    if (lengthOf(pages) > 0) {
      knowledge.classes[label] = fittedTo(pages, *model_, stop);
    }
  }
  return merged(std::move(knowledge), fromMarks_);
}

}  // namespace limn
