// From the pixels of a mask, however it was drawn and saved, to the inks that it was drawn in.
#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace limn {

// Red, green and blue, which are equal for a grey, and the opacity from 0 to 1.
using Colour = cv::Vec4f;

// A picture as the colours that occur in it.
struct IndexedImage {
  cv::Mat1i indices;
  std::vector<Colour> palette;
};

// The same with one colour for each ink, the ground's first.
struct Inks : IndexedImage {
  // Where there is too little to be sure of, as in the gaps that compression tears into a thin line.
  // Empty unless the inks had to be told from blends or noise.
  cv::Mat1b faint{};
};

// `read` gives a window of the mask. Empty if it is a picture, with no plain ground or flat regions.
[[nodiscard]] std::optional<Inks> inksIn(cv::Size size, const std::function<cv::Mat4f(const cv::Rect&)>& read);

}  // namespace limn
