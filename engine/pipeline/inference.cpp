#include "engine/pipeline/inference.h"

#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr int kMostDoubts = 8;

}  // namespace

Inference infer(Question question, Scene& scene, const std::stop_token& stop) {
  const Guidance& guidance = question.guidance;
  const Focus focus = focusOn(guidance.witnesses, scene, *question.model);
  std::vector<Candidates> sample;
  for (const auto& responses : scene.sample()) {
    sample.push_back(candidatesIn(*responses, focus, guidance));
    throwIfStopped(stop);
  }
  const auto lesson = std::make_shared<const Lesson>(learn(*question.model, focus, guidance, sample, question.stages));
  std::vector<TileBeliefs> tiles;
  for (const Tile& tile : scene.tiles()) {
    const bool isSample = tile.window == scene.sample().front()->window;
    Candidates candidates =
        isSample ? std::move(sample.front()) : candidatesIn(*scene.responses(tile, stop), focus, guidance);
    tiles.emplace_back(tile, std::move(candidates), lesson, question.stages, stop);
  }
  return {.question = std::move(question), .lesson = lesson, .tiles = std::move(tiles)};
}

std::vector<Point> greatestDoubts(const Inference& inference) {
  std::vector<TileBeliefs::Doubt> doubts;
  for (const TileBeliefs& tile : inference.tiles) {
    std::ranges::copy(tile.doubts(), std::back_inserter(doubts));
  }
  const double apart = 2 * kPieceLength * scaleOf(inference.lesson->focus.level);
  std::vector<Point> places;
  while (!doubts.empty() && places.size() < kMostDoubts) {
    const Point place = places.emplace_back(std::ranges::max(doubts, {}, &TileBeliefs::Doubt::entropy).place);
    std::erase_if(doubts, [&](const TileBeliefs::Doubt& doubt) { return cv::norm(doubt.place - place) < apart; });
  }
  return places;
}

std::vector<TileMaps> untaughtMaps(Scene& scene, const std::stop_token& stop) {
  Focus finest;
  for (const Detector& detector : scene.detectors()) {
    finest.weights.push_back(detector.level == 0 ? 1.0F / 3 : 0);  // An edge is seldom of more kinds than three.
  }
  std::vector<TileMaps> maps;
  for (const Tile& tile : scene.tiles()) {
    maps.push_back({.core = tile.core, .place = tile.window});
    finest.responseOf(*scene.responses(tile, stop)).convertTo(maps.back().guide, CV_8U, 255);
  }
  return maps;
}

}  // namespace limn
