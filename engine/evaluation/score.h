// The boundary measure of the BSDS500 benchmark (Arbeláez, Maire, Fowlkes and Malik, 2011).
#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

namespace limn {

// Pixels at one threshold. A share of nothing is 0.
struct Counts {
  std::int64_t matchedTruth = 0;  // Summed over the people, as is the total.
  std::int64_t totalTruth = 0;
  std::int64_t matchedFound = 0;  // With any one person.
  std::int64_t totalFound = 0;

  [[nodiscard]] double precision() const;
  [[nodiscard]] double recall() const;
  [[nodiscard]] double f() const;

  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

// In pixels: 0.0075 of the diagonal.
[[nodiscard]] double defaultTolerance(cv::Size image);

// For k = 1 to `thresholds`, thins the pixels where soft / 255 >= k / (thresholds + 1) and matches them
// with each person's non-zero pixels. Throws Error if the sizes differ.
[[nodiscard]] std::vector<Counts> countsOf(const cv::Mat1b& soft, std::span<const cv::Mat1b> people, int thresholds,
                                           double tolerance);

struct Score {
  double ods = 0;              // The best F with one threshold for all images.
  double ois = 0;              // F with each image at its own best threshold.
  std::optional<double> ap{};  // The area under precision against recall. Masks give one point, and so no area.
  double threshold = 0;        // That of `ods`, from 0 to 1. It may lie between two that were measured.
  std::vector<Counts> curve;   // Summed over the images, by rising threshold.
};

// All images must have the same number of thresholds.
[[nodiscard]] Score scoreOf(std::span<const std::vector<Counts>> images);

struct OperatingPoint {
  double threshold = 0;
  double recall = 0;
  double precision = 0;

  [[nodiscard]] double f() const;
};

// Where F is highest, with straight lines between the thresholds.
[[nodiscard]] OperatingPoint bestPointOf(std::span<const Counts> curve);

}  // namespace limn
