// An endless supply of small crops of the user's work, turned and tinted, for training the network.
#pragma once

#include <deque>
#include <opencv2/core.hpp>
#include <stop_token>

#include "engine/core/numbers.h"
#include "engine/training/truth.h"
#include "engine/training/work.h"

namespace limn {

// A class that the network learns.
struct Head {
  std::string label;
  int level = 0;
};

struct Syllabus {
  std::vector<int> items{};  // Of the work: those that teach anything, in the order to read them in.
  std::vector<Head> heads{};
  int channels = 3;
  bool mayTurn = true;  // False if a class may be defined by its direction.
};

struct Crop {
  static constexpr int kSide = 128;
  static constexpr float kFullWeight = 60;

  cv::Mat input;  // With the network's margin.
  // For each head, its target with 255 for 1, and each pixel's weight with kFullWeight for 1. Empty at other levels.
  std::vector<cv::Mat2b> labels;
};

// It holds a few megapixels. Larger work passes through, a few windows at a time.
class CropPool {
 public:
  CropPool(TrainingWork work, Syllabus syllabus, const std::stop_token& stop);

  // Call it before each step, with the number of crops that the step takes.
  void advance(int crops, const std::stop_token& stop);
  // The same number gives the same crop. It may be called from several threads at once.
  [[nodiscard]] Crop cropNumber(int number) const;
  [[nodiscard]] int headCount() const { return countOf(syllabus_.heads); }
  [[nodiscard]] bool empty() const { return windows_.empty(); }

 private:
  struct Window {
    Crop whole;
    // Places to cut at: anywhere that is known, at corrections, and then on each head's edges.
    std::vector<std::vector<cv::Point>> anchors;
  };

  void readNextItem(const std::stop_token& stop);
  [[nodiscard]] Window windowAt(const Viewport& view, cv::Mat input, const cv::Mat1b& noData,
                                std::span<const Truth> people) const;
  [[nodiscard]] std::pair<const Window*, cv::Point> anchorOfKind(int kind, cv::RNG& random) const;

  TrainingWork work_;
  Syllabus syllabus_;
  std::deque<Window> windows_;
  cv::RNG random_;
  int itemsRead_ = 0;
  double pixels_ = 0;      // In the windows.
  double pixelsOwed_ = 0;  // To be read, for the crops that were taken.
  bool holdsAll_ = true;
};

}  // namespace limn
