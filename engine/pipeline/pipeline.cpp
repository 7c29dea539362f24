#include "engine/pipeline/pipeline.h"

#include <map>

#include "engine/core/stop.h"
#include "engine/pipeline/tile_beliefs.h"

namespace limn {
namespace {

constexpr int kMostDoubts = 8;
constexpr double kStitchReach = 2;

// Names all that a reading depends on.
Fingerprint keyOf(const Mark& mark) {
  Fingerprint key = std::hash<std::string>()(mark.label);
  for (const Polyline& line : mark.settled) {
    key = fingerprintOf(line, key);
  }
  return key ^ mark.fingerprint();
}

struct Inference {
  std::shared_ptr<const Lesson> lesson;
  std::vector<TileBeliefs> tiles;
};

std::vector<Point> greatestDoubts(std::span<const TileBeliefs> tiles, double apart) {
  std::vector<TileBeliefs::Doubt> doubts;
  for (const TileBeliefs& tile : tiles) {
    std::ranges::copy(tile.doubts(), std::back_inserter(doubts));
  }
  std::vector<Point> places;
  while (!doubts.empty() && places.size() < kMostDoubts) {
    const Point place = places.emplace_back(std::ranges::max(doubts, {}, &TileBeliefs::Doubt::entropy).place);
    std::erase_if(doubts, [&](const TileBeliefs::Doubt& doubt) { return cv::norm(doubt.place - place) < apart; });
  }
  return places;
}

}  // namespace

class Pipeline::Caches {
 public:
  explicit Caches(Scene scene) : scene_(std::move(scene)) {}

  [[nodiscard]] const Scene& scene() const { return scene_; }

  // Of the marks that touch the image, by their fingerprints: an order that edits do not change.
  std::map<Fingerprint, const Reading*> readingsOf(const Snapshot& snapshot, const std::stop_token& stop) {
    std::map<Fingerprint, const Reading*> readings;
    for (const Mark& mark : snapshot.marks) {
      if (mark.slice != snapshot.slice) {
        continue;
      }
      auto entry = readings_.find(keyOf(mark));
      if (entry == readings_.end()) {
        throwIfStopped(stop);
        entry = readings_.emplace(keyOf(mark), read(mark, scene_, stop)).first;
      }
      if (!entry->second.course.empty()) {
        readings[mark.fingerprint()] = &entry->second;
      }
    }
    return readings;
  }

  const Inference& inferenceFrom(const std::vector<const Reading*>& readings, const Snapshot& snapshot,
                                 const std::stop_token& stop) {
    const auto key = std::tuple(readings, snapshot.model, snapshot.settings.stages);
    if (key != inferenceKey_) {
      inferenceKey_ = {};
      inference_ = {};  // Its memory is needed for the next.
      inference_ = infer(readings, snapshot, stop);
      inferenceKey_ = key;
    }
    return inference_;
  }

 private:
  Inference infer(std::span<const Reading* const> readings, const Snapshot& snapshot, const std::stop_token& stop) {
    const Stages stages = snapshot.settings.stages;
    const Focus focus = focusOn(readings, scene_);
    std::vector<Candidates> sample;
    for (const auto& responses : scene_.sample()) {
      sample.push_back(candidatesIn(*responses, focus, readings));
      throwIfStopped(stop);
    }
    Inference inference{.lesson = std::make_shared<Lesson>(learn(*snapshot.model, focus, readings, sample, stages)),
                        .tiles = {}};
    for (const Tile& tile : scene_.tiles()) {
      const bool isSample = tile.window == scene_.sample().front()->window;
      Candidates candidates =
          isSample ? std::move(sample.front()) : candidatesIn(*scene_.responses(tile, stop), focus, readings);
      inference.tiles.emplace_back(tile, std::move(candidates), inference.lesson, stages, stop);
    }
    return inference;
  }

  Scene scene_;
  std::map<Fingerprint, Reading> readings_;
  std::tuple<std::vector<const Reading*>, std::shared_ptr<const Model>, Stages> inferenceKey_;
  Inference inference_;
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
  std::vector<const Reading*> readings;
  for (const auto& [fingerprint, reading] : caches_->readingsOf(snapshot, stop)) {
    readings.push_back(reading);
    for (const Polyline& line :
         reading->kind == MarkKind::Edge ? std::span(reading->course) : std::span<const Polyline>()) {
      result.curves.push_back({.id = fingerprintOf(line, fingerprint),
                               .state = CurveState::Drawn,
                               .points = line,
                               .label = reading->label,
                               .slice = snapshot.slice,
                               .mark = fingerprint});
    }
  }
  if (result.curves.empty()) {
    return result;
  }

  const Inference& inference = caches_->inferenceFrom(readings, snapshot, stop);
  std::vector<TileContours> contours;
  for (const TileBeliefs& tile : inference.tiles) {
    throwIfStopped(stop);
    contours.push_back(tile.contours(static_cast<float>(1 - snapshot.settings.sensitivity)));
    if (snapshot.detail != Detail::Curves) {
      result.maps.push_back(tile.maps(snapshot.detail == Detail::Replay, stop));
    }
  }
  const double scale = scaleOf(inference.lesson->focus.level);
  for (Contour& contour : stitched(contours, snapshot.image->size(), kStitchReach * scale)) {
    Polyline points = rounded(std::move(contour.points));
    const Fingerprint id = fingerprintOf(points, snapshot.slice);
    result.curves.push_back({.id = id,
                             .points = std::move(points),
                             .probability = std::round(1000 * contour.probability) / 1000,
                             .slice = snapshot.slice});
  }
  result.doubts = greatestDoubts(inference.tiles, 2 * kPieceLength * scale);
  result.lesson = inference.lesson;
  return result;
}

}  // namespace limn
