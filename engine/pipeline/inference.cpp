#include "engine/pipeline/inference.h"

#include "engine/core/parallel.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr int kMostDoubts = 8;
constexpr int kTileHalo = 32;  // In pixels of the working level.

Tile tileFor(int tile, const Tiling& tiling, int level) {
  const int halo = std::min(kTileHalo << level, Tiling::kHalo);
  return {.core = tiling.coreOf(tile), .window = grown(tiling.coreOf(tile), halo) & tiling.bounds()};
}

Focus focusFor(const Question& question, const Scene& scene) {
  const std::vector<Witness>& witnesses = question.guidance.witnesses;
  float worth = 0;
  for (const Witness& witness : witnesses) {
    worth += witness.isEdge ? witness.worth : 0;
  }
  if (worth == 0) {
    return question.experience->focus;
  }
  Focus own = focusOn(witnesses, scene, *question.model);
  return question.experience ? blend(question.experience->focus, own, worth / (worth + question.experience->say()))
                             : own;
}

}  // namespace

Inference::Inference(Question question, const Scene& scene, const std::stop_token& stop)
    : question_(std::move(question)) {
  const Focus focus = focusFor(question_, scene);
  std::vector<Candidates> sample(scene.sample().size());
  inParallel(countOf(sample), [&](int i) {
    throwIfStopped(stop);
    sample[i] = candidatesIn(*scene.sample()[i], focus, question_.guidance);
  });
  lesson_ = std::make_shared<const Lesson>(
      learn(*question_.model, question_.experience, focus, question_.guidance, sample, question_.stages));
  if (scene.tiling().count() == 1) {
    whole_ = std::move(sample.front());
  }
}

void Inference::propagateOver(std::span<const int> tiles, Scene& scene, const std::stop_token& stop) {
  std::erase_if(tiles_, [&](const auto& entry) {
    return !scene.hasResponses(entry.first) && std::ranges::count(tiles, entry.first) == 0;
  });
  std::vector<std::pair<int, std::shared_ptr<const Responses>>> missing;
  for (const int tile : tiles) {
    if (!tiles_.contains(tile)) {
      const auto same = std::ranges::find(missing, scene.tiling().blockOf(tile).window,
                                          [](const auto& other) { return other.second->window; });
      missing.emplace_back(tile, same != missing.end() ? same->second : scene.responses(tile, stop));
    }
  }
  std::vector<std::optional<TileBeliefs>> found(missing.size());
  inParallel(countOf(missing), [&](int i) {
    throwIfStopped(stop);
    const Tile tile = tileFor(missing[i].first, scene.tiling(), lesson_->focus.level);
    found[i].emplace(tile,
                     whole_
                         ? *std::exchange(whole_, {})
                         : candidatesIn(cropped(*missing[i].second, tile.window), lesson_->focus, question_.guidance),
                     lesson_, question_.stages, stop);
  });
  for (size_t i = 0; i < missing.size(); ++i) {
    tiles_.emplace(missing[i].first, *std::move(found[i]));
  }
}

std::vector<Point> Inference::greatestDoubts() const {
  std::vector<TileBeliefs::Doubt> doubts;
  for (const auto& [tile, beliefs] : tiles_) {
    std::ranges::copy(beliefs.doubts(), std::back_inserter(doubts));
  }
  const double apart = 2 * kPieceLength * scaleOf(lesson_->focus.level);
  std::vector<Point> places;
  while (!doubts.empty() && places.size() < kMostDoubts) {
    const Point place = places.emplace_back(std::ranges::max(doubts, {}, &TileBeliefs::Doubt::entropy).place);
    std::erase_if(doubts, [&](const TileBeliefs::Doubt& doubt) { return cv::norm(doubt.place - place) < apart; });
  }
  return places;
}

TileMaps untaughtMaps(int tile, Scene& scene, const std::stop_token& stop) {
  Focus finest;
  for (const Detector& detector : scene.detectors()) {
    finest.weights.push_back(detector.level == 0 ? 1.0F / 3 : 0);  // An edge is seldom of more kinds than three.
  }
  const auto [core, window] = tileFor(tile, scene.tiling(), 0);
  TileMaps maps{.core = core, .place = window};
  finest.responseOf(cropped(*scene.responses(tile, stop), window)).convertTo(maps.guide, CV_8U, 255);
  return maps;
}

}  // namespace limn
