#pragma once

#include "engine/pipeline/tile_beliefs.h"

namespace limn {

// All that one class's inference reads, besides the scene.
struct Question {
  Guidance guidance;
  std::shared_ptr<const Model> model;
  Stages stages;

  bool operator==(const Question&) const = default;
};

struct Inference {
  Question question;
  std::shared_ptr<const Lesson> lesson;
  std::vector<TileBeliefs> tiles;
};

// Learns from the marks and the scene's sample, then propagates over every tile.
[[nodiscard]] Inference infer(Question question, Scene& scene, const std::stop_token& stop);

// Where a stroke would teach the most, best first.
[[nodiscard]] std::vector<Point> greatestDoubts(const Inference& inference);

// For a class that has no marks yet: only a guide, to edges of every kind.
[[nodiscard]] std::vector<TileMaps> untaughtMaps(Scene& scene, const std::stop_token& stop);

}  // namespace limn
