#include "engine/features/responses.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/plane.h"
#include "engine/diffusion/estimator.h"

namespace limn {
namespace {

// Beyond this level thin lines are filtered out, or they would pull at the wide ones that they cross.
constexpr int kLastFineLevel = 1;

cv::Mat3f opponentsOf(const cv::Mat3f& rgb) {
  cv::Mat3f colour;
  cv::transform(rgb, colour, cv::Matx33f(1 / 3.0F, 1 / 3.0F, 1 / 3.0F, 0.5F, -0.5F, 0, 0.25F, 0.25F, -0.5F));
  return colour;
}

ClassicalResponses classicalResponsesOf(const cv::Mat3f& rgb) {
  cv::Mat3f colour = opponentsOf(rgb);
  cv::GaussianBlur(colour, colour, {5, 5}, 1, 1, cv::BORDER_REPLICATE);
  cv::Mat3f laplacian(rgb.size());
  cv::Mat1f gradient(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) {
    const cv::Vec3f* above = colour[std::max(y - 1, 0)];
    const cv::Vec3f* row = colour[y];
    const cv::Vec3f* below = colour[std::min(y + 1, rgb.rows - 1)];
    for (int x = 0; x < rgb.cols; ++x) {
      const cv::Vec3f& left = row[std::max(x - 1, 0)];
      const cv::Vec3f& right = row[std::min(x + 1, rgb.cols - 1)];
      const cv::Vec3f across = right - left;
      const cv::Vec3f down = below[x] - above[x];
      laplacian(y, x) = left + right + above[x] + below[x] - 4.0F * row[x];
      gradient(y, x) = 0.5F * std::sqrt(across.dot(across) + down.dot(down));
    }
  }
  return {.colour = colour, .laplacian = laplacian, .gradient = gradient};
}

// One plane of every channel's field, side by side.
cv::Mat merged(const std::vector<DerivativeField>& fields, cv::Mat1f DerivativeField::*plane) {
  std::vector<cv::Mat> planes;
  std::ranges::transform(fields, std::back_inserter(planes), plane);
  cv::Mat pixels;
  cv::merge(planes, pixels);
  return pixels;
}

// The gradient magnitude from the estimated field, in place of differences of the image.
cv::Mat1f gradientOf(const std::vector<DerivativeField>& fields, const Exposure& exposure) {
  cv::Mat1f squares = cv::Mat1f::zeros(fields.front().image.size());
  for (const auto plane : {&DerivativeField::dx, &DerivativeField::dy}) {
    cv::Mat slopes = merged(fields, plane);
    cv::patchNaNs(slopes);
    const cv::Mat3f colours = opponentsOf(exposure.slopesToRgb(slopes));
    cv::Mat1f sum;
    cv::transform(colours.mul(colours), sum, cv::Matx13f::ones());
    squares += sum;
  }
  cv::sqrt(squares, squares);
  return squares;
}

}  // namespace

Polyline Responses::toLevel(const Polyline& inImage, int level) const {
  return transformed(inImage, 1 / scaleOf(level), -Point(window.tl()) / scaleOf(level));
}

Polyline Responses::toImage(const Polyline& inLevel, int level) const {
  return transformed(inLevel, scaleOf(level), window.tl());
}

Responses responsesOf(const TileSource& image, const cv::Rect& window, const Preparation& preparation, const Bank& bank,
                      const std::stop_token& stop) {
  cv::Mat pixels;
  cv::Mat1f estimatedGradient;
  if (preparation.denoising) {
    const std::vector<DerivativeField> fields = FieldEstimator(image, *preparation.denoising).estimate(window, stop);
    pixels = merged(fields, &DerivativeField::image);
    estimatedGradient = gradientOf(fields, preparation.exposure);
  } else {
    pixels = image.read(window);
  }
  cv::Mat1b noData = fillNoData(pixels);
  cv::Mat3f rgb = preparation.exposure.toRgb(pixels);
  pixels.release();

  Responses responses{.window = window, .detectors = {}, .planes = {}, .classical = {}};
  for (int level = 0; level < kBankLevels + kTraitLevels - 1; ++level) {
    if (level < kBankLevels) {
      int kind = 0;
      for (cv::Mat1w& plane : bank.respond(rgb, stop)) {
        if (!noData.empty()) {
          plane.setTo(0, noData);
        }
        responses.detectors.push_back({.level = level, .kind = kind++});
        responses.planes.push_back(plane);
      }
    }
    responses.classical.push_back(classicalResponsesOf(rgb));
    if (level == kLastFineLevel) {
      cv::medianBlur(rgb, rgb, 5);
    }
    rgb = halved(rgb);
    noData = noData.empty() ? noData : cv::Mat1b(halved(noData));
  }
  if (preparation.denoising) {
    responses.classical.front().gradient = estimatedGradient;
  }
  return responses;
}

}  // namespace limn
