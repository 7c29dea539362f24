#include "engine/measures/curve_measures.h"

#include <map>
#include <opencv2/core.hpp>

#include "engine/core/numbers.h"
#include "engine/core/parallel.h"
#include "engine/core/plane.h"
#include "engine/core/stop.h"
#include "engine/core/tiles.h"

namespace limn {
namespace {

constexpr int kMostStations = 24;
constexpr int kSideSamples = 32;  // Of a profile, on each side of the curve.
constexpr int kNarrowestReach = 6;
constexpr int kWidestReach = 96;
constexpr int kGroupSide = 768;  // Curves that start in one such square are measured together.

// The sum of an image's channels. It is read in squares, since each reading of a file has its price.
class Brightness {
 public:
  explicit Brightness(const TileSource& image) : image_(image), bounds_(image.bounds()) {}

  float at(Point point) {
    const cv::Point pixel(std::clamp(cvFloor(point.x), 0, bounds_.width - 1),
                          std::clamp(cvFloor(point.y), 0, bounds_.height - 1));
    if (!last_.tile.core.contains(pixel)) {
      last_ = squareAt({pixel.x / kSide * kSide, pixel.y / kSide * kSide, kSide, kSide});
    }
    return valueAt(last_.plane, point - Point(last_.tile.window.tl()));
  }

 private:
  static constexpr int kSide = 64;
  static constexpr size_t kMostSquares = 4096;

  struct Square {
    Tile tile;
    cv::Mat1f plane;
  };

  const Square& squareAt(const cv::Rect& core) {
    if (squares_.size() > kMostSquares) {
      squares_.clear();
    }
    Square& square = squares_[{core.y, core.x}];
    if (square.plane.empty()) {
      square.tile = {core, grown(core, 1) & bounds_};
      cv::transform(image_.read(square.tile.window), square.plane, cv::Mat1f(1, image_.channels(), 1.0F));
    }
    return square;
  }

  const TileSource& image_;
  cv::Rect bounds_;
  std::map<std::pair<int, int>, Square> squares_;
  Square last_;
};

// A row for each of several stations along the curve: the brightness across it, to `reach` either way.
cv::Mat1f profilesAcross(const Polyline& points, Brightness& brightness, int reach) {
  const int stations = std::min(kMostStations, divideUp(countOf(points), 2));
  cv::Mat1f profiles(stations, 2 * kSideSamples + 1);
  int rows = 0;
  for (int station = 0; station < stations; ++station) {
    const int i = (2 * station + 1) * countOf(points) / (2 * stations);
    const Point step = normalAt(points, i, 3) * reach / kSideSamples;
    const std::span profile(profiles[rows], profiles.cols);
    for (int k = 0; k < profiles.cols; ++k) {
      profile[k] = brightness.at(points[i] + step * (k - kSideSamples));
    }
    rows += std::ranges::all_of(profile, [](float value) { return std::isfinite(value); }) ? 1 : 0;
  }
  return profiles.rowRange(0, rows);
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
std::optional<double> widthOf(const Polyline& curve, Brightness& brightness) {
  const Polyline points = resampled(curve, std::max(1.0, lengthOf(curve) / 2000));
  for (int reach = kNarrowestReach; reach <= kWidestReach; reach *= 2) {
    const cv::Mat1f profiles = profilesAcross(points, brightness, reach);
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

CurveMeasures measuresOf(const Polyline& curve, Brightness& brightness, const Calibration& calibration) {
  CurveMeasures measures;
  measures.length = lengthOf(curve, calibration);
  if (const Point chord = calibration(curve.back() - curve.front()); chord != Point()) {
    measures.direction = directionOf(chord);
    measures.tortuosity = measures.length / cv::norm(chord);
  }
  if (const auto width = measures.length > 0 ? widthOf(curve, brightness) : std::nullopt) {
    // The band's area over its length, which holds for pixels that are not square too.
    measures.width = *width * lengthOf(curve) * calibration.area() / measures.length;
  }
  return measures;
}

}  // namespace

double lengthOf(const Polyline& line, const Calibration& calibration) {
  double length = 0;
  for (size_t i = 1; i < line.size(); ++i) {
    length += cv::norm(calibration(line[i] - line[i - 1]));
  }
  return length;
}

double directionOf(Point step) { return std::fmod(std::atan2(step.x, -step.y) * 180 / CV_PI + 360, 180); }

std::vector<CurveMeasures> measure(std::span<const Polyline* const> curves, const TileSource& image,
                                   const std::function<Calibration(Point)>& calibrationAt,
                                   const std::stop_token& stop) {
  std::map<std::pair<int, int>, std::vector<int>> byPlace;
  for (int i = 0; i < countOf(curves); ++i) {
    const cv::Point place = pixelAt(curves[i]->front() / kGroupSide);
    byPlace[{place.y, place.x}].push_back(i);
  }
  const std::vector<std::pair<std::pair<int, int>, std::vector<int>>> groups(byPlace.begin(), byPlace.end());
  std::vector<CurveMeasures> measures(curves.size());
  inParallel(countOf(groups), [&](int group) {
    Brightness brightness(image);
    for (const int i : groups[group].second) {
      throwIfStopped(stop);
      measures[i] = measuresOf(*curves[i], brightness, calibrationAt(middleOf(*curves[i])));
    }
  });
  return measures;
}

}  // namespace limn
