#include "engine/pipeline/pipeline.h"

#include <map>
#include <set>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/pipeline/inference.h"
#include "engine/pipeline/proposals.h"

namespace limn {
namespace {

constexpr int kMostMappedPixels = 16'000'000;
constexpr int kMostBulkReadings = 16;  // Of each kind in each class.

// Names all that a reading depends on.
Fingerprint keyOf(const Mark& mark) {
  return fingerprintOf(mark.settled, mark.fingerprint() + (mark.pinned[0] ? 1 : 0) + (mark.pinned[1] ? 2 : 0));
}

// The slice's marks inside the image, in an order that edits do not change.
std::vector<ReadMark> orderedMarks(const Snapshot& snapshot) {
  std::multimap<std::pair<Fingerprint, std::string>, Mark> ordered;
  for (const Mark& whole : snapshot.marks) {
    for (Mark& mark :
         whole.slice == snapshot.slice ? partsInside(whole, snapshot.image->size()) : std::vector<Mark>()) {
      ordered.emplace(std::pair(mark.fingerprint(), mark.label), std::move(mark));
    }
  }
  std::vector<ReadMark> marks;
  marks.reserve(ordered.size());
  for (auto& [key, mark] : ordered) {
    marks.push_back({std::move(mark)});
  }
  return marks;
}

cv::Rect viewOf(const Snapshot& snapshot) { return snapshot.view.value_or(snapshot.image->bounds()); }

std::vector<Curve> drawnCurves(std::span<const ReadMark> marks) {
  std::vector<Curve> curves;
  for (const ReadMark& read : marks) {
    if (read.mark.kind == MarkKind::Edge) {
      Mark settled = read.mark;
      settled.settled = read.course();
      curves.push_back(curveOf(settled));
    }
  }
  return curves;
}

std::shared_ptr<const Knowledge> taughtBy(const Inferences& inferences, const Model& model) {
  Knowledge knowledge{.preset = model.preset};
  for (const auto& [label, inference] : inferences) {
    if (inference.lesson()->taught.worth > 0) {
      knowledge.classes[label] = inference.lesson()->taught;
    }
  }
  return std::make_shared<const Knowledge>(std::move(knowledge));
}

// Of the tiles that are in view, if the snapshot wants maps and there is room. False if it adds none.
bool addMaps(std::vector<TileMaps>& maps, std::vector<int> tiles, Inference* inference, Scene& scene,
             const Snapshot& snapshot, const std::stop_token& stop) {
  std::erase_if(tiles, [&](int tile) { return (scene.tiling().coreOf(tile) & viewOf(snapshot)).empty(); });
  if (snapshot.detail < Detail::Maps || tiles.empty() ||
      countOf(maps) * scene.tiling().coreOf(0).area() > kMostMappedPixels) {
    return false;
  }
  if (inference == nullptr) {
    std::ranges::transform(tiles, std::back_inserter(maps), [&](int tile) { return untaughtMaps(tile, scene, stop); });
    return true;
  }
  inference->propagateOver(tiles, scene, stop);
  maps.resize(maps.size() + tiles.size());
  const std::span added = std::span(maps).last(tiles.size());
  inParallel(countOf(tiles), [&](int i) {
    added[i] = inference->beliefsAbout(tiles[i]).maps(snapshot.detail == Detail::Replay, stop);
  });
  return true;
}

}  // namespace

class Pipeline::Caches {
 public:
  explicit Caches(Scene scene) : scene_(std::move(scene)) {}

  [[nodiscard]] Scene& scene() { return scene_; }

  // Reads the marks that teach or need snapping. Of bulk decisions a few stand for all.
  std::vector<ReadMark> readMarks(const Snapshot& snapshot, const std::stop_token& stop) {
    std::vector<ReadMark> marks = orderedMarks(snapshot);
    std::map<std::pair<std::string, MarkKind>, int> bulkCounts;
    std::multimap<std::pair<int, int>, ReadMark*> wanted;  // By block, so that each is computed once.
    for (ReadMark& entry : marks) {
      const Mark& mark = entry.mark;
      const bool teaches =
          mark.teaching == Teaching::Full ||
          (mark.teaching == Teaching::Bulk && ++bulkCounts[{mark.label, mark.kind}] <= kMostBulkReadings);
      if (teaches || (!mark.exact && mark.settled.empty())) {
        const cv::Rect block = scene_.tiling().blockOf(scene_.tiling().tileAt(mark.points.front())).core;
        wanted.emplace(std::pair(block.y, block.x), &entry);
      }
    }
    for (const auto& [block, entry] : wanted) {
      auto known = readings_.find(keyOf(entry->mark));
      if (known == readings_.end()) {
        throwIfStopped(stop);
        known = readings_.emplace(keyOf(entry->mark), read(entry->mark, scene_, stop)).first;
      }
      entry->reading = &known->second;
    }
    return marks;
  }

  // For each class that has an edge or experience to learn from.
  Inferences& inferences(std::span<const ReadMark> marks, const Snapshot& snapshot, const std::stop_token& stop) {
    std::map<std::string, std::optional<Experience>> classes;
    if (snapshot.knowledge) {
      classes.insert(snapshot.knowledge->classes.begin(), snapshot.knowledge->classes.end());
    }
    for (const auto& [mark, reading] : marks) {
      if (reading != nullptr && mark.kind == MarkKind::Edge && mark.teaching != Teaching::None) {
        classes.try_emplace(mark.label);
      }
    }
    std::erase_if(inferences_, [&classes](const auto& entry) { return !classes.contains(entry.first); });
    for (auto& [label, experience] : classes) {
      Question question{guidanceFor(label, marks, areasOn(snapshot)), std::move(experience), snapshot.model,
                        snapshot.settings.stages};
      if (const auto old = inferences_.find(label); old == inferences_.end() || old->second.question() != question) {
        inferences_.erase(label);  // Its memory is needed for the next.
        inferences_.try_emplace(label, std::move(question), scene_, stop);
      }
    }
    return inferences_;
  }

 private:
  Scene scene_;
  std::map<Fingerprint, Reading> readings_;
  Inferences inferences_;
};

Pipeline::Pipeline(TileSizes sizes) : sizes_(sizes) {}

Pipeline::~Pipeline() = default;

bool Pipeline::isOpenOn(const Snapshot& snapshot) const { return caches_ && caches_->scene().serves(snapshot); }

void Pipeline::open(const Snapshot& snapshot, const std::stop_token& stop) {
  if (!isOpenOn(snapshot)) {
    caches_.reset();
    caches_ = std::make_unique<Caches>(Scene(snapshot, sizes_, stop));
  }
  caches_->scene().lookAt(viewOf(snapshot));
}

void Pipeline::prepare(const Snapshot& snapshot, const std::stop_token& stop) {
  open(snapshot, stop);
  caches_->scene().fillCache(stop);
}

Result Pipeline::run(const Snapshot& snapshot, const std::stop_token& stop,
                     const std::function<void(const Result&)>& observe) {
  open(snapshot, stop);
  Scene& scene = caches_->scene();
  const std::vector<ReadMark> marks = caches_->readMarks(snapshot, stop);
  Result result{.drawn = drawnCurves(marks), .proposals = snapshot.earlier};
  if (snapshot.detail == Detail::Snapping) {
    return result;
  }
  Inferences& inferences = caches_->inferences(marks, snapshot, stop);
  Inference* shown = inferences.contains(snapshot.shownLabel) ? &inferences.at(snapshot.shownLabel) : nullptr;
  result.lesson = shown != nullptr ? shown->lesson() : nullptr;
  result.taught = taughtBy(inferences, *snapshot.model);
  if (snapshot.detail == Detail::Lessons) {
    return result;
  }
  if (inferences.empty() && !result.proposals.areCurrent) {
    result.proposals = {.areCurrent = true};
  }

  Proposer proposer(snapshot, inferences, scene);
  const std::vector<std::vector<int>> batches = scene.tiling().batchesFrom(viewOf(snapshot));
  for (const std::vector<int>& batch : batches) {
    const bool wasFresh = std::ranges::all_of(batch, [&result](int tile) { return result.proposals.isFresh(tile); });
    proposer.renewTiles(batch, result.proposals, stop);
    const bool isFirst = &batch == &batches.front();
    const bool isMapped = addMaps(result.maps, batch, shown, scene, snapshot, stop);
    if (shown != nullptr && isFirst) {
      shown->propagateOver(batch, scene, stop);
      result.doubts = shown->greatestDoubts();
    }
    if (observe && &batch != &batches.back() && (isFirst || isMapped || !wasFresh)) {
      observe(result);
    }
    if (snapshot.isLast && &batch != &batches.back()) {
      scene.forgetResponses(batch.front());
    }
  }
  if (shown != nullptr && batches.size() > 1) {
    result.doubts = shown->greatestDoubts();
  }
  return result;
}

cv::Mat1b Pipeline::probabilityMap(const Snapshot& snapshot, bool thinned, const std::stop_token& stop) {
  open(snapshot, stop);
  Scene& scene = caches_->scene();
  Inferences& inferences = caches_->inferences(caches_->readMarks(snapshot, stop), snapshot, stop);
  cv::Mat1b plane(scene.size(), 0);
  for (const std::vector<int>& batch : scene.tiling().batchesFrom(viewOf(snapshot))) {
    for (auto& entry : inferences) {
      Inference& inference = entry.second;
      inference.propagateOver(batch, scene, stop);
      inParallel(countOf(batch), [&](int i) { inference.beliefsAbout(batch[i]).paint(plane, thinned, stop); });
    }
  }
  return plane;
}

}  // namespace limn
