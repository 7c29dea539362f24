#pragma once

#include <optional>

#include "engine/diffusion/flow.h"
#include "engine/features/bank.h"
#include "engine/features/exposure.h"

namespace limn {

// The bank runs at full size and at each halving down to an eighth: lines from 1 to 40 px wide.
inline constexpr int kBankLevels = 4;

// Pixels of the image in one pixel of a level.
constexpr double scaleOf(int level) { return 1 << level; }

// A kind of edge at a level.
struct Detector {
  int level;
  int kind;
};

// Everything that is computed from the pixels of one window, whatever the marks.
struct Responses {
  cv::Rect window;
  std::vector<Detector> detectors{};       // By level, finest first.
  std::vector<cv::Mat1w> planes{};         // Each detector's probability, with kCertain for 1.
  std::vector<Descriptors> descriptors{};  // By level.
  std::vector<LevelImage> pictures{};      // By level, with two more for the traits. They have no further channels.

  [[nodiscard]] cv::Size sizeAt(int level) const { return pictures[level].rgb.size(); }
  [[nodiscard]] Polyline toLevel(const Polyline& inImage, int level) const;
  [[nodiscard]] Polyline toImage(const Polyline& inLevel, int level) const;
  // The part in a box of the image, sharing its pixels. Descriptors hold only at the levels on whose grid its corner
  // is.
  [[nodiscard]] Responses cropped(const cv::Rect& box) const;
};

// How an image is prepared for the filters.
struct Preparation {
  Exposure exposure;
  std::optional<FlowParameters> denoising;
};

[[nodiscard]] Responses responsesOf(const TileSource& image, const cv::Rect& window, const Preparation& preparation,
                                    const Bank& bank, const std::stop_token& stop = {});

}  // namespace limn
