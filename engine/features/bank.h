#pragma once

#include "engine/features/network.h"

namespace limn {

// For each kind of edge, the probability that it runs through each pixel.
class Bank {
 public:
  virtual ~Bank() = default;

  [[nodiscard]] virtual std::vector<std::string> kinds() const = 0;
  // One plane for each kind, with kCertain for 1, from RGB in about 0..1 of any size.
  [[nodiscard]] virtual std::vector<cv::Mat1w> respond(const cv::Mat3f& image, const std::stop_token& stop) const = 0;
};

// The network's kinds are "object", "step", "dark-line" and so on, as the training recipe names them.
class LearnedBank final : public Bank {
 public:
  explicit LearnedBank(Network network);

  [[nodiscard]] std::vector<std::string> kinds() const override { return kinds_; }
  [[nodiscard]] std::vector<cv::Mat1w> respond(const cv::Mat3f& image, const std::stop_token& stop) const override;

 private:
  Network network_;
  std::vector<std::string> kinds_;
  int margin_;  // The network's output is this much smaller than its input on every side,
  int stride_;  // and its sides are multiples of this.
};

}  // namespace limn
