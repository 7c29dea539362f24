#pragma once

#include "engine/features/network.h"

namespace limn {

// The learned filters: for each kind of edge, the probability that it runs through each pixel.
class Bank {
 public:
  explicit Bank(Network network);

  // "object", "step", "dark-line" and so on, as the training recipe names them.
  [[nodiscard]] const std::vector<std::string>& kinds() const { return kinds_; }

  // One plane for each kind, with kCertain for 1, from RGB in about 0..1 of any size.
  [[nodiscard]] std::vector<cv::Mat1w> respond(const cv::Mat3f& image, const std::stop_token& stop = {}) const;

 private:
  Network network_;
  std::vector<std::string> kinds_;
  int margin_;  // The network's output is this much smaller than its input on every side,
  int stride_;  // and its sides are multiples of this.
};

}  // namespace limn
