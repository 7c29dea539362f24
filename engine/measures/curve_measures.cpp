#include "engine/measures/curve_measures.h"

#include <opencv2/core.hpp>

#include "engine/core/numbers.h"
#include "engine/core/plane.h"

namespace limn {
namespace {

constexpr int kMostStations = 24;
constexpr int kSideSamples = 32;  // Of a profile, on each side of the curve.
constexpr int kNarrowestReach = 6;
constexpr int kWidestReach = 96;

// A row for each of several stations along the curve: the brightness across it, to `reach` either way.
cv::Mat1f profilesAcross(const Polyline& points, const TileSource& image, int reach) {
  cv::Mat1f profiles;
  const int stations = std::min(kMostStations, divideUp(countOf(points), 2));
  for (int station = 0; station < stations; ++station) {
    const int i = (2 * station + 1) * countOf(points) / (2 * stations);
    const Point arm = normalAt(points, i, 3) * reach;
    const cv::Rect window = cv::Rect(boundsOf({points[i] - arm, points[i] + arm}, 2)) & image.bounds();
    if (window.empty()) {
      continue;
    }
    cv::Mat1f brightness;
    cv::transform(image.read(window), brightness, cv::Mat1f(1, image.channels(), 1.0F));
    cv::Mat1f profile(1, 2 * kSideSamples + 1);
    for (int k = 0; k < profile.cols; ++k) {
      profile(k) = valueAt(brightness, points[i] + arm * (k - kSideSamples) / kSideSamples - Point(window.tl()));
    }
    if (cv::checkRange(profile)) {
      profiles.push_back(profile);
    }
  }
  return profiles;
}

// One side of the mean profile, from the curve outwards.
struct Flank {
  explicit Flank(const cv::Mat1f& profiles) {
    cv::reduce(profiles, mean, 0, cv::REDUCE_AVG);
    rise = cv::mean(mean.colRange(3 * kSideSamples / 4, kSideSamples))[0] - mean(0);
    const double earlier = cv::mean(mean.colRange(kSideSamples / 2, 3 * kSideSamples / 4))[0] - mean(0);
    cv::Scalar ignored;
    cv::Scalar scatter;
    cv::meanStdDev(profiles.col(kSideSamples) - profiles.col(0), ignored, scatter);
    isClear = std::abs(rise) > 3.5 * scatter[0] / std::sqrt(profiles.rows) && rise != 0;
    hasLevelled = earlier / rise > 0.92;
  }

  // In samples.
  [[nodiscard]] double halfWay() const {
    int k = 1;
    while (k < kSideSamples && (mean(k) - mean(0)) / rise < 0.5) {
      ++k;
    }
    return k - (mean(k) - mean(0) - rise / 2) / (mean(k) - mean(k - 1));
  }

  cv::Mat1f mean;
  double rise;
  bool isClear;
  bool hasLevelled;
};

// In pixels. It looks ever further, until the brightness has levelled off on both sides.
std::optional<double> widthOf(const Polyline& curve, const TileSource& image) {
  const Polyline points = resampled(curve, std::max(1.0, lengthOf(curve) / 2000));
  for (int reach = kNarrowestReach; reach <= kWidestReach; reach *= 2) {
    const cv::Mat1f profiles = profilesAcross(points, image, reach);
    if (profiles.empty()) {
      return std::nullopt;
    }
    cv::Mat1f mirrored;
    cv::flip(profiles, mirrored, 1);
    const Flank left(mirrored.colRange(kSideSamples, profiles.cols));
    const Flank right(profiles.colRange(kSideSamples, profiles.cols));
    if (left.isClear && right.isClear && left.rise * right.rise < 0) {
      return std::nullopt;
    }
    if (left.isClear && right.isClear && left.hasLevelled && right.hasLevelled) {
      // Less what interpolating between pixels adds to it.
      const double seen = (left.halfWay() + right.halfWay()) * reach / kSideSamples;
      return std::sqrt(std::max(square(seen) - 1, square(seen) / 4));
    }
  }
  return std::nullopt;
}

}  // namespace

double directionOf(Point step) { return std::fmod(std::atan2(step.x, -step.y) * 180 / CV_PI + 360, 180); }

CurveMeasures measure(const Polyline& curve, const TileSource& image, const Calibration& calibration) {
  CurveMeasures measures;
  for (size_t i = 1; i < curve.size(); ++i) {
    measures.length += cv::norm(calibration(curve[i] - curve[i - 1]));
  }
  if (const Point chord = calibration(curve.back() - curve.front()); chord != Point()) {
    measures.direction = directionOf(chord);
    measures.tortuosity = measures.length / cv::norm(chord);
  }
  if (const auto width = measures.length > 0 ? widthOf(curve, image) : std::nullopt) {
    // The band's area over its length, which holds for pixels that are not square too.
    measures.width = *width * lengthOf(curve) * calibration.area() / measures.length;
  }
  return measures;
}

}  // namespace limn
