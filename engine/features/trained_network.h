#pragma once

#include <memory>

#include "engine/core/fingerprint.h"
#include "engine/features/bank.h"

namespace limn {

// A copy of the encoder that was trained on a user's finished work. It has a head for each class: four outputs at half
// size, which are the logits of 2 x 2 pixels.
class TrainedNetwork {
 public:
  static constexpr int kMargin = 2;  // Its input is this much larger than the image on every side.

  // Throws Error unless the layers are such a network.
  explicit TrainedNetwork(Network layers);

  [[nodiscard]] const Network& layers() const { return layers_; }
  [[nodiscard]] int heads() const { return heads_; }
  [[nodiscard]] Fingerprint fingerprint() const { return fingerprint_; }

  // For each of the heads, the probability of its edges, with kCertain for 1.
  [[nodiscard]] std::vector<cv::Mat1w> detect(const LevelImage& picture, std::span<const int> heads,
                                              const std::stop_token& stop) const;

 private:
  Network layers_;
  int channels_ = 0;
  int heads_ = 0;
  Fingerprint fingerprint_ = 0;
};

// One class's head, at the level that it was trained at.
struct TrainedDetector {
  std::shared_ptr<const TrainedNetwork> network;
  int head = 0;
  int level = 0;

  bool operator==(const TrainedDetector& other) const {
    return network->fingerprint() == other.network->fingerprint() && head == other.head && level == other.level;
  }
};

// The network's input: RGB, and then the picture's own channels, of which missing ones are zero and spare ones are left
// out.
[[nodiscard]] cv::Mat inputOf(const LevelImage& picture, int channels);

}  // namespace limn
