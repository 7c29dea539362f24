#pragma once

#include <map>

#include "engine/pipeline/experience.h"
#include "engine/pipeline/model.h"
#include "engine/pipeline/scene.h"
#include "engine/pipeline/tile_beliefs.h"

namespace limn {

// All that one class's inference reads, besides the scene.
struct Question {
  Guidance guidance;
  std::optional<Experience> experience;
  std::shared_ptr<const Model> model;
  Stages stages;

  bool operator==(const Question&) const = default;
};

// One class's lesson, and its beliefs about the tiles that have been asked for.
class Inference {
 public:
  // Learns from the marks and the scene's sample.
  Inference(Question question, const Scene& scene, const std::stop_token& stop);

  [[nodiscard]] const Question& question() const { return question_; }
  [[nodiscard]] const std::shared_ptr<const Lesson>& lesson() const { return lesson_; }

  // Drops the beliefs about other tiles whose responses the scene has dropped.
  void propagateOver(std::span<const int> tiles, Scene& scene, const std::stop_token& stop);
  [[nodiscard]] const TileBeliefs& beliefsAbout(int tile) const { return tiles_.at(tile); }

  // Where a stroke would teach the most, best first.
  [[nodiscard]] std::vector<Point> greatestDoubts() const;

 private:
  Question question_;
  std::shared_ptr<const Lesson> lesson_;
  std::optional<Candidates> whole_;  // The sample of an image of one tile, until that is asked for.
  std::map<int, TileBeliefs> tiles_;
};

// For a class that nothing is known of yet: only a guide, to edges of every kind.
[[nodiscard]] TileMaps untaughtMaps(int tile, Scene& scene, const std::stop_token& stop);

}  // namespace limn
