#pragma once

#include <opencv2/core/mat.hpp>

namespace limn {

// Peels the non-zero pixels down to lines one pixel wide, 255 on 0, that hang together as before.
// This is Guo and Hall's two-pass method, known to the BSDS500 benchmark as bwmorph(mask, 'thin', Inf).
[[nodiscard]] cv::Mat1b thinned(const cv::Mat1b& mask);

}  // namespace limn
