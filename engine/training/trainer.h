#pragma once

#include <map>

#include "engine/pipeline/snapshot.h"
#include "engine/training/training_crop.h"

namespace limn {

// Learns from annotated images, given one at a time.
class Trainer {
 public:
  // The responses of finished images are held to the end, at about 60 bytes a pixel.
  static constexpr double kMostPixels = 24e6;

  explicit Trainer(std::shared_ptr<const Backbone> backbone) : backbone_(std::move(backbone)) {}

  // Each snapshot is one person's marks on the same image. If they are finished, whatever is unmarked is no edge.
  void addFinished(std::span<const Snapshot> people, const std::stop_token& stop = {});
  void addUnfinished(Snapshot snapshot, const std::stop_token& stop = {});

  [[nodiscard]] double fullness() const { return pixels_ / kMostPixels; }
  [[nodiscard]] bool isFull() const { return fullness() >= 1; }
  [[nodiscard]] Model finish(const std::stop_token& stop = {}) const;

 private:
  struct Annotated {
    TrainingCrop blank;
    std::map<std::string, std::vector<Polyline>> edges{};  // By class.
  };

  std::shared_ptr<const Backbone> backbone_;
  std::vector<Annotated> annotated_;
  double pixels_ = 0;
  std::vector<Model> fromMarks_;
};

}  // namespace limn
