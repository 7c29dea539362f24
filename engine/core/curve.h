#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "engine/core/mark.h"

namespace limn {

enum class CurveState { Drawn, Proposed };

struct Curve {
  Fingerprint id = 0;  // Stays the same for as long as the curve does.
  CurveState state = CurveState::Proposed;
  Polyline points{};  // At least two. A closed curve repeats its first.
  float probability = 1;
  std::string label = kDefaultLabel;
  int slice = 0;
  Fingerprint mark = 0;  // The mark that a drawn curve came from.

  bool operator==(const Curve&) const = default;
};

// 255 on the curves, one pixel wide; 0 elsewhere.
[[nodiscard]] cv::Mat1b maskOf(std::span<const Curve> curves, cv::Size size);

}  // namespace limn
