#include "engine/graph/snapping.h"

#include <utility>

#include "engine/core/numbers.h"
#include "engine/core/plane.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

constexpr int kNormalSpan = 3;
constexpr int kMostSteps = 3;
constexpr double kSettled = 0.1;
constexpr float kFlat = 0.02F;  // Heights below this hardly pull.

// Where a Gaussian through three samples, a step apart, peaks; at most a step from the middle.
double peakOffset(float before, float here, float after) {
  const float rise = std::log((here + kFlat) / (before + kFlat));
  const float fall = std::log((here + kFlat) / (after + kFlat));
  return rise + fall > 1e-3F ? std::clamp(0.5F * (rise - fall) / (rise + fall), -1.0F, 1.0F) : 0;
}

template <typename Height>
Polyline refined(const Polyline& line, const Height& heightAt) {
  Polyline result = line;
  for (int i = 0; i < countOf(line); ++i) {
    const Point normal = normalAt(line, i, kNormalSpan);
    // A crest with a flat top is no Gaussian, so one step falls short of its middle.
    for (int step = 0; step < kMostSteps; ++step) {
      const Point at = result[i];
      const double offset = peakOffset(heightAt(at - normal), heightAt(at), heightAt(at + normal));
      const double total = std::clamp((at - line[i]).dot(normal) + offset, -1.0, 1.0);
      result[i] = line[i] + total * normal;
      if (std::abs(offset) < kSettled) {
        break;
      }
    }
  }
  return smoothed(std::move(result), 3);
}

}  // namespace

float crestHeightAlong(const cv::Mat1w& plane, const Polyline& line, double reach, float farShare) {
  constexpr int kMostProbes = 48;
  const int steps = std::max(cvRound(reach), 1);
  const double spacing = reach / steps;
  float total = 0;
  int probes = 0;
  for (int i = 0; i < countOf(line); i += std::max(countOf(line) / kMostProbes, 3), ++probes) {
    const Point step = normalAt(line, i, kNormalSpan) * spacing;
    float before = valueAt(plane, line[i] - step * (steps + 1));
    float here = valueAt(plane, line[i] - step * steps);
    float best = 0;
    for (int k = -steps; k <= steps; ++k) {
      const float after = valueAt(plane, line[i] + step * (k + 1));
      // The flank of a crest that is out of reach counts for little.
      const float nearness = 1 - (1 - farShare) * static_cast<float>(square(k)) / static_cast<float>(square(steps));
      best = std::max(best, nearness * (here >= std::max(before, after) ? here : 0.25F * here));
      before = std::exchange(here, after);
    }
    total += best;
  }
  return total / static_cast<float>(probes) / kCertain;
}

Polyline snappedTo(const cv::Mat1w& plane, const Polyline& line, double reach) {
  constexpr double kSpacing = 0.5;
  constexpr float kStrayCost = 1.2F;    // For each pixel of the line that is a full reach away.
  constexpr float kSwerveCost = 0.15F;  // For each change of offset, squared.
  constexpr int kWidestSwerve = 2;
  const auto heightAt = [&plane](Point point) { return valueAt(plane, point) / kCertain; };
  const Polyline guide = smoothed(line, 2);
  const int middle = cvCeil(reach / kSpacing);
  const auto placeOf = [&](int i, int k) {
    return guide[i] + normalAt(guide, i, kNormalSpan) * (kSpacing * (k - middle));
  };

  // Dynamic programming over each vertex's offset along its normal.
  cv::Mat1f scores(countOf(guide), 2 * middle + 1, 0.0F);
  const auto bestBefore = [&](int i, int k) {
    std::pair best(std::numeric_limits<float>::lowest(), k);
    for (int from = std::max(k - kWidestSwerve, 0); from <= std::min(k + kWidestSwerve, scores.cols - 1); ++from) {
      best = std::max(best, {scores(i - 1, from) - kSwerveCost * static_cast<float>(square(from - k)), from});
    }
    return best;
  };
  for (int i = 0; i < scores.rows; ++i) {
    for (int k = 0; k < scores.cols; ++k) {
      const float stray = kStrayCost * square(static_cast<float>(k - middle) / static_cast<float>(middle));
      scores(i, k) = std::log(heightAt(placeOf(i, k)) + kFlat) - stray + (i > 0 ? bestBefore(i, k).first : 0);
    }
  }
  const std::span last(scores[scores.rows - 1], scores.cols);
  auto k = static_cast<int>(std::ranges::max_element(last) - last.begin());
  Polyline course(guide.size());
  for (int i = scores.rows - 1; i >= 0; --i) {
    course[i] = placeOf(i, k);
    k = i > 0 ? bestBefore(i, k).second : k;
  }
  return refined(course, heightAt);
}

Polyline refinedOn(const cv::Mat1b& plane, const Polyline& line) {
  return refined(line, [&plane](Point point) { return valueAt(plane, point) / 255; });
}

Polyline refinedOn(const cv::Mat1f& plane, const Polyline& line) {
  return refined(line, [&plane](Point point) { return valueAt(plane, point); });
}

}  // namespace limn
