#include "engine/features/responses.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/plane.h"

namespace limn {
namespace {

ClassicalResponses classicalResponsesOf(const cv::Mat3f& rgb) {
  const cv::Matx33f opponents(1 / 3.0F, 1 / 3.0F, 1 / 3.0F, 0.5F, -0.5F, 0, 0.25F, 0.25F, -0.5F);
  cv::Mat3f colour;
  cv::transform(rgb, colour, opponents);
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

}  // namespace

Polyline Responses::toLevel(const Polyline& inImage, int level) const {
  return transformed(inImage, 1 / scaleOf(level), -Point(window.tl()) / scaleOf(level));
}

Polyline Responses::toImage(const Polyline& inLevel, int level) const {
  return transformed(inLevel, scaleOf(level), window.tl());
}

Responses responsesOf(const TileSource& image, const cv::Rect& window, const Exposure& exposure, const Bank& bank,
                      const std::stop_token& stop) {
  cv::Mat pixels = image.read(window);
  cv::Mat1b noData = fillNoData(pixels);
  cv::Mat3f rgb = exposure.toRgb(pixels);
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
    rgb = halved(rgb);
    noData = noData.empty() ? noData : cv::Mat1b(halved(noData));
  }
  return responses;
}

}  // namespace limn
