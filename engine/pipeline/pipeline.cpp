#include "engine/pipeline/pipeline.h"

#include <map>
#include <set>

#include "engine/core/stop.h"
#include "engine/pipeline/inference.h"
#include "engine/pipeline/proposals.h"

namespace limn {
namespace {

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

}  // namespace

class Pipeline::Caches {
 public:
  explicit Caches(Scene scene) : scene_(std::move(scene)) {}

  [[nodiscard]] Scene& scene() { return scene_; }

  // Reads the marks that teach or need snapping. Of bulk decisions a few stand for all.
  std::vector<ReadMark> readMarks(const Snapshot& snapshot, const std::stop_token& stop) {
    std::vector<ReadMark> marks = orderedMarks(snapshot);
    std::map<std::pair<std::string, MarkKind>, int> bulkCounts;
    for (auto& [mark, reading] : marks) {
      const bool teaches =
          mark.teaching == Teaching::Full ||
          (mark.teaching == Teaching::Bulk && ++bulkCounts[{mark.label, mark.kind}] <= kMostBulkReadings);
      if (teaches || (!mark.exact && mark.settled.empty())) {
        auto entry = readings_.find(keyOf(mark));
        if (entry == readings_.end()) {
          throwIfStopped(stop);
          entry = readings_.emplace(keyOf(mark), read(mark, scene_, stop)).first;
        }
        reading = &entry->second;
      }
    }
    return marks;
  }

  // For each class that has an edge to learn from.
  const std::map<std::string, Inference>& inferences(std::span<const ReadMark> marks, const Snapshot& snapshot,
                                                     const std::stop_token& stop) {
    std::set<std::string> labels;
    for (const auto& [mark, reading] : marks) {
      if (reading != nullptr && mark.kind == MarkKind::Edge && mark.teaching != Teaching::None) {
        labels.insert(mark.label);
      }
    }
    std::erase_if(inferences_, [&labels](const auto& entry) { return !labels.contains(entry.first); });
    for (const std::string& label : labels) {
      Question question{guidanceFor(label, marks, areasOn(snapshot)), snapshot.model, snapshot.settings.stages};
      if (const auto old = inferences_.find(label); old == inferences_.end() || old->second.question != question) {
        inferences_.erase(label);  // Its memory is needed for the next.
        inferences_.emplace(label, infer(std::move(question), scene_, stop));
      }
    }
    return inferences_;
  }

 private:
  Scene scene_;
  std::map<Fingerprint, Reading> readings_;
  std::map<std::string, Inference> inferences_;
};

Pipeline::Pipeline(int tileSide) : tileSide_(tileSide) {}

Pipeline::~Pipeline() = default;

void Pipeline::open(const Snapshot& snapshot, const std::stop_token& stop) {
  if (!caches_ || !caches_->scene().serves(snapshot)) {
    caches_.reset();
    caches_ = std::make_unique<Caches>(Scene(snapshot, tileSide_, stop));
  }
}

Result Pipeline::run(const Snapshot& snapshot, const std::stop_token& stop) {
  open(snapshot, stop);
  Result result;
  const std::vector<ReadMark> marks = caches_->readMarks(snapshot, stop);
  for (const ReadMark& read : marks) {
    if (read.mark.kind == MarkKind::Edge) {
      Mark settled = read.mark;
      settled.settled = read.course();
      result.curves.push_back(curveOf(settled));
    }
  }
  if (snapshot.detail == Detail::Snapping) {
    return result;
  }

  const std::map<std::string, Inference>& inferences = caches_->inferences(marks, snapshot, stop);
  std::ranges::move(proposalsFrom(inferences, snapshot, stop), std::back_inserter(result.curves));
  if (const auto shown = inferences.find(snapshot.shownLabel); shown != inferences.end()) {
    result.lesson = shown->second.lesson;
    result.doubts = greatestDoubts(shown->second);
    for (const TileBeliefs& tile :
         snapshot.detail >= Detail::Maps ? std::span(shown->second.tiles) : std::span<const TileBeliefs>()) {
      result.maps.push_back(tile.maps(snapshot.detail == Detail::Replay, stop));
    }
  } else if (snapshot.detail >= Detail::Maps) {
    result.maps = untaughtMaps(caches_->scene(), stop);
  }
  return result;
}

}  // namespace limn
