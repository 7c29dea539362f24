#pragma once

#include <optional>

#include "engine/core/geometry.h"
#include "engine/diffusion/flow.h"
#include "engine/features/bank.h"
#include "engine/features/exposure.h"

namespace limn {

// The bank runs at full size and at each halving down to an eighth: lines from 1 to 40 px wide.
inline constexpr int kBankLevels = 4;
// Traits are measured at a curve's own level and at the next ones.
inline constexpr int kTraitLevels = 3;

// Pixels of the image in one pixel of a level.
constexpr double scaleOf(int level) { return 1 << level; }

// The classical filters at one level, all at a Gaussian scale of one of its pixels. Colours are
// brightness, red against green, and yellow against blue.
struct ClassicalResponses {
  cv::Mat3f colour;
  cv::Mat3f laplacian;
  cv::Mat1f gradient;  // Magnitude, over all three.
};

// A kind of edge at a level.
struct Detector {
  int level;
  int kind;
};

// Everything that is computed from the pixels of one window, whatever the marks.
struct Responses {
  cv::Rect window;
  std::vector<Detector> detectors;            // By level, finest first.
  std::vector<cv::Mat1w> planes;              // Each detector's probability, with kCertain for 1.
  std::vector<ClassicalResponses> classical;  // By level.

  [[nodiscard]] cv::Size sizeAt(int level) const { return classical[level].gradient.size(); }
  [[nodiscard]] Polyline toLevel(const Polyline& inImage, int level) const;
  [[nodiscard]] Polyline toImage(const Polyline& inLevel, int level) const;
};

// How an image is prepared for the filters.
struct Preparation {
  Exposure exposure;
  std::optional<FlowParameters> denoising;
};

[[nodiscard]] Responses responsesOf(const TileSource& image, const cv::Rect& window, const Preparation& preparation,
                                    const Bank& bank, const std::stop_token& stop = {});

}  // namespace limn
