#include "engine/features/classical.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/stop.h"
#include "engine/core/tiles.h"
#include "engine/features/bands.h"

namespace limn {
namespace {

cv::Mat3f smoothColoursOf(const cv::Mat3f& rgb, const std::stop_token& stop) {
  constexpr int kReach = 2;
  cv::Mat3f colour(rgb.size());
  for (const cv::Range& rows : bandsOf(rgb.size())) {
    throwIfStopped(stop);
    const cv::Range around = widened(rows, kReach, rgb.rows);
    // OpenCV reads the rows around a part of a matrix, where there are any.
    cv::GaussianBlur(opponentsOf(rgb.rowRange(around)).rowRange(rows - around.start), colour.rowRange(rows),
                     {2 * kReach + 1, 2 * kReach + 1}, 1, 1, cv::BORDER_REPLICATE);
  }
  return colour;
}

// Past the border the outermost pixels go on.
void differentiateRow(const cv::Mat3f& colour, int y, float* laplacian, float* gradient) {
  constexpr int kDepth = 3;
  const int count = kDepth * colour.cols;
  const auto* above = colour.ptr<float>(std::max(y - 1, 0));
  const auto* below = colour.ptr<float>(std::min(y + 1, colour.rows - 1));
  cv::Mat3f extended;
  cv::copyMakeBorder(colour.row(y), extended, 0, 0, 1, 1, cv::BORDER_REPLICATE);
  const auto* left = extended.ptr<float>();
  const float* here = left + kDepth;
  const float* right = here + kDepth;
  // Channels are not told apart until the end, so that the compiler can vectorise these loops.
  std::vector<float> squares(count);
  for (int i = 0; i < count; ++i) {
    laplacian[i] = left[i] + right[i] + above[i] + below[i] - 4 * here[i];
    squares[i] = square(right[i] - left[i]) + square(below[i] - above[i]);
  }
  for (int x = 0; x < colour.cols; ++x) {
    gradient[x] = 0.5F * std::sqrt(squares[kDepth * x] + squares[kDepth * x + 1] + squares[kDepth * x + 2]);
  }
}

}  // namespace

cv::Mat3f opponentsOf(const cv::Mat3f& rgb) {
  cv::Mat3f colour;
  cv::transform(rgb, colour, cv::Matx33f(1 / 3.0F, 1 / 3.0F, 1 / 3.0F, 0.5F, -0.5F, 0, 0.25F, 0.25F, -0.5F));
  return colour;
}

ClassicalResponses classicalResponsesOf(const cv::Mat3f& rgb, const std::stop_token& stop) {
  ClassicalResponses responses{
      .colour = smoothColoursOf(rgb, stop), .laplacian = cv::Mat3f(rgb.size()), .gradient = cv::Mat1f(rgb.size())};
  for (int y = 0; y < rgb.rows; ++y) {
    throwIfStopped(stop);
    differentiateRow(responses.colour, y, responses.laplacian.ptr<float>(y), responses.gradient[y]);
  }
  return responses;
}

std::vector<ClassicalResponses> classicalAround(const Responses& responses, int level, int count,
                                                const cv::Rect2d& box) {
  constexpr int kReach = 5;
  std::vector<ClassicalResponses> levels;
  for (int coarser = 0; coarser < count; ++coarser) {
    const cv::Mat3f& rgb = responses.pictures[level + coarser].rgb;
    const cv::Rect own(pixelAt(box.tl() / scaleOf(coarser)), pixelAt(box.br() / scaleOf(coarser)));
    const cv::Rect part = grown(own, kReach) & cv::Rect({}, rgb.size());
    levels.emplace_back(classicalResponsesOf(rgb(part))).origin = part.tl();
  }
  return levels;
}

}  // namespace limn
