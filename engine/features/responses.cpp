#include "engine/features/responses.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/plane.h"
#include "engine/core/stop.h"
#include "engine/diffusion/estimator.h"
#include "engine/features/bands.h"
#include "engine/features/classical.h"

namespace limn {
namespace {

// Beyond this level thin lines are filtered out, or they would pull at the wide ones that they cross.
constexpr int kLastFineLevel = 1;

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

// One level of the pyramid.
struct Level {
  cv::Mat3f rgb;
  cv::Mat1b noData;  // Empty if all pixels have data.
};

Level levelOf(cv::Mat pixels, const Exposure& exposure) {
  const cv::Mat1b noData = fillNoData(pixels);
  return {.rgb = exposure.toRgb(pixels), .noData = noData};
}

Level readLevel(const TileSource& image, const cv::Rect& window, const Exposure& exposure,
                const std::stop_token& stop) {
  cv::Mat3f rgb(window.size());
  for (const cv::Range& rows : bandsOf(window.size())) {
    throwIfStopped(stop);
    const cv::Mat pixels = image.read({window.x, window.y + rows.start, window.width, rows.size()});
    if (!cv::checkRange(pixels)) {
      // Gaps are filled from all around them, which takes the whole window.
      return levelOf(image.read(window), exposure);
    }
    exposure.toRgb(pixels).copyTo(rgb.rowRange(rows));
  }
  return {.rgb = rgb, .noData = {}};
}

cv::Mat3f withoutThinLines(const cv::Mat3f& rgb, cv::Range rows) {
  constexpr int kReach = 2;
  const cv::Range around = widened(rows, kReach, rgb.rows);
  cv::Mat3f median;
  cv::medianBlur(rgb.rowRange(around), median, 2 * kReach + 1);
  return median.rowRange(rows - around.start);
}

Level nextAfter(const Level& level, bool keepThinLines, const std::stop_token& stop) {
  cv::Mat3f rgb(divideUp(level.rgb.rows, 2), divideUp(level.rgb.cols, 2));
  for (const cv::Range& rows : bandsOf(level.rgb.size())) {
    throwIfStopped(stop);
    const cv::Mat3f band = keepThinLines ? cv::Mat3f(level.rgb.rowRange(rows)) : withoutThinLines(level.rgb, rows);
    halved(band).copyTo(rgb.rowRange(rows.start / 2, divideUp(rows.end, 2)));
  }
  return {.rgb = rgb, .noData = level.noData.empty() ? cv::Mat() : halved(level.noData)};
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
  Level current;
  cv::Mat1f estimatedGradient;
  if (preparation.denoising) {
    const std::vector<DerivativeField> fields = FieldEstimator(image, *preparation.denoising).estimate(window, stop);
    current = levelOf(merged(fields, &DerivativeField::image), preparation.exposure);
    estimatedGradient = gradientOf(fields, preparation.exposure);
  } else {
    current = readLevel(image, window, preparation.exposure, stop);
  }

  Responses responses{.window = window, .detectors = {}, .planes = {}, .classical = {}};
  for (int level = 0; level < kBankLevels + kTraitLevels - 1; ++level) {
    if (level < kBankLevels) {
      int kind = 0;
      for (cv::Mat1w& plane : bank.respond(current.rgb, stop)) {
        if (!current.noData.empty()) {
          plane.setTo(0, current.noData);
        }
        responses.detectors.push_back({.level = level, .kind = kind++});
        responses.planes.push_back(plane);
      }
    }
    responses.classical.push_back(classicalResponsesOf(current.rgb, stop));
    current = nextAfter(current, level != kLastFineLevel, stop);
  }
  if (preparation.denoising) {
    responses.classical.front().gradient = estimatedGradient;
  }
  return responses;
}

}  // namespace limn
