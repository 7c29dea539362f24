#pragma once

#include <map>

#include "engine/pipeline/experience.h"
#include "engine/pipeline/snapshot.h"
#include "engine/training/page.h"

namespace limn {

// Learns from annotated images, given one at a time.
class Trainer {
 public:
  // The responses of finished images are held to the end, at about 50 bytes a pixel.
  static constexpr double kMostPixels = 24e6;

  explicit Trainer(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  // Each snapshot is one person's marks on the same image. If they are finished, whatever is unmarked is no edge.
  void addFinished(std::span<const Snapshot> people, const std::stop_token& stop = {});
  void addUnfinished(Snapshot snapshot, const std::stop_token& stop = {});

  [[nodiscard]] double fullness() const { return pixels_ / kMostPixels; }
  [[nodiscard]] bool isFull() const { return fullness() >= 1; }
  [[nodiscard]] Knowledge finish(const std::stop_token& stop = {}) const;

 private:
  struct Sheet {
    Page blank;
    std::map<std::string, std::vector<Polyline>> edges{};  // By class.
  };

  std::shared_ptr<const Model> model_;
  std::vector<Sheet> sheets_;
  double pixels_ = 0;
  std::vector<Knowledge> fromMarks_;
};

}  // namespace limn
