// Each cell's evidence for each patch:  log m_p(x) = log pi_x + the sum, over x's edge pixels, of
// the log-likelihood ratio of on-edge to off-edge.
#pragma once

#include <opencv2/core/mat.hpp>

#include "engine/dictionary/dictionary.h"
#include "engine/inference/field.h"

namespace limn {

// The ratio under a mark: patches that contradict it get no weight, unless all do.
inline constexpr float kMarkedRatio = 12;

// Keeps each cell's likeliest patches. A cell with no ratio above `background` holds only the empty
// one. The grid starts `shift` pixels above and left of the plane, where the plane is mirrored.
[[nodiscard]] Field evidenceOf(const cv::Mat1f& ratios, float background, const Dictionary& dictionary, int shift);

}  // namespace limn
