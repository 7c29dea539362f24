#include "engine/features/traits.h"

#include "engine/core/plane.h"

namespace limn {
namespace {

constexpr int kProbes = 7;
constexpr float kFaintest = 0.004F;  // About one grey level of 255.

// The median of a response along the piece, which the curves that cross it cannot disturb.
class Probe {
 public:
  Probe(const Responses& responses, int level, const Polyline& piece) : levels_(&responses.classical[level]) {
    for (int i = 0; i < kProbes; ++i) {
      points_.at(i) = piece[(2 * i + 1) * countOf(piece) / (2 * kProbes)];
    }
  }

  [[nodiscard]] float gradient(int coarser) const { return median(read(levels_[coarser].gradient, coarser)); }
  [[nodiscard]] cv::Vec3f laplacian(int coarser) const { return median(read(levels_[coarser].laplacian, coarser)); }
  [[nodiscard]] cv::Vec3f colour(int coarser) const { return median(read(levels_[coarser].colour, coarser)); }

 private:
  template <typename T>
  [[nodiscard]] std::array<T, kProbes> read(const cv::Mat_<T>& plane, int coarser) const {
    std::array<T, kProbes> values{};
    std::ranges::transform(points_, values.begin(),
                           [&](Point at) { return valueAt(plane, at * (1 / scaleOf(coarser))); });
    return values;
  }

  // Sorts by exchanges alone, because branches on such values cannot be predicted.
  static float median(std::array<float, kProbes> values) {
    for (int round = 0; round < kProbes; ++round) {
      for (int i = round % 2; i + 1 < kProbes; i += 2) {
        const float low = std::min(values[i], values[i + 1]);
        values[i + 1] = std::max(values[i], values[i + 1]);
        values[i] = low;
      }
    }
    return values[kProbes / 2];
  }

  static cv::Vec3f median(const std::array<cv::Vec3f, kProbes>& colours) {
    cv::Vec3f result;
    for (int channel = 0; channel < 3; ++channel) {
      std::array<float, kProbes> values{};
      std::ranges::transform(colours, values.begin(), [channel](const cv::Vec3f& colour) { return colour[channel]; });
      result[channel] = median(values);
    }
    return result;
  }

  const ClassicalResponses* levels_;
  std::array<Point, kProbes> points_;
};

// How far the piece strays, in pixels, from the chords between points a few pixels apart.
float wiggleOf(const Polyline& piece) {
  constexpr int kSpan = 5;
  const Polyline line = smoothed(piece, 2);
  double total = 0;
  for (int i = kSpan; i + kSpan < countOf(line); ++i) {
    total += std::abs((line[i] - line[i - kSpan]).cross(line[i + kSpan] - line[i - kSpan]));
  }
  return static_cast<float>(total / (2 * kSpan) / std::max(countOf(line) - 2 * kSpan, 1));
}

float magnitude(const cv::Vec3f& colour) { return std::sqrt(colour.dot(colour)); }

}  // namespace

float naturalLevelOf(const Responses& responses, const Polyline& line) {
  constexpr float kMostContrast = 0.45F;
  const Probe probe(responses, 0, line);
  std::array<float, kBankLevels + 1> contrasts{};
  for (int level = 0; level < countOf(contrasts); ++level) {
    contrasts.at(level) = kFaintest + magnitude(probe.laplacian(level)) + probe.gradient(level);
  }
  const float enough = kMostContrast * std::ranges::max(contrasts);
  const auto* const first = std::ranges::find_if(contrasts, [enough](float contrast) { return contrast >= enough; });
  if (first == contrasts.begin()) {
    return 0;
  }
  return static_cast<float>(first - contrasts.begin()) - (*first - enough) / (*first - *(first - 1));
}

Traits traitsOf(const Responses& responses, int level, const Polyline& piece) {
  const Probe probe(responses, level, piece);
  const cv::Vec3f fine = probe.laplacian(0);
  const cv::Vec3f middle = probe.laplacian(1);
  const cv::Vec3f coarse = probe.laplacian(2);
  const float gradient = probe.gradient(0);
  // Steps show in the gradient and lines in the Laplacian; their sum serves for both.
  const float fineContrast = kFaintest + magnitude(fine) + gradient;
  const float coarseContrast = kFaintest + magnitude(coarse) + probe.gradient(2);
  const float contrast = fineContrast + magnitude(middle) + coarseContrast;
  const cv::Vec3f ink = (fine + middle + coarse) / contrast;
  const cv::Vec3f surround = probe.colour(2);
  const Point chord = unit(piece.back() - piece.front());
  return {
      2 * std::asinh(fine[0] / (4 * kFaintest)),
      2 * std::log(gradient + 3 * kFaintest),
      6 * std::log(contrast),
      5 * std::log(coarseContrast / fineContrast),
      10 * ink[1],
      10 * ink[2],
      12 * surround[0],
      20 * surround[1],
      20 * surround[2],
      3 * static_cast<float>(square(chord.x) - square(chord.y)),
      3 * static_cast<float>(2 * chord.x * chord.y),
      4 * std::log(wiggleOf(piece) + 0.25F),
  };
}

}  // namespace limn
