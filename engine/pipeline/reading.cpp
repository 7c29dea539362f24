#include "engine/pipeline/reading.h"

#include "engine/contours/snapping.h"

namespace limn {
namespace {

constexpr double kTolerance = 0.05;
constexpr float kCoarserSnap = 0.8F;  // A coarser level places an edge less exactly, so it must fit better.
constexpr float kFarSnap = 0.4F;      // So that a stroke on a wide line does not go to its flank.
constexpr float kReadingReach = 1.5;

// Calls visit(responses, part) for consecutive parts of the line, each within one block's core.
template <typename Visit>
void forEachPart(const Polyline& line, Scene& scene, const std::stop_token& stop, const Visit& visit) {
  const Polyline points = resampled(line, 1);
  for (auto first = points.begin(); first != points.end();) {
    const Tiling& tiling = scene.tiling();
    const int tile = tiling.tileAt(*first);
    const auto last = std::find_if(first, points.end(), [&](Point point) {
      return tiling.blockOf(tiling.tileAt(point)).core != tiling.blockOf(tile).core;
    });
    visit(*scene.responses(tile, stop), Polyline(first, last));
    first = last;
  }
}

std::array<Polyline, kBankLevels> atEachLevel(const Responses& responses, const Polyline& line) {
  std::array<Polyline, kBankLevels> lines;
  for (int level = 0; level < kBankLevels; ++level) {
    lines.at(level) = resampled(responses.toLevel(line, level), 1);
  }
  return lines;
}

// Onto the ridge of whichever detector runs along it best.
Polyline snappedPart(const Responses& responses, const Polyline& part, double reach) {
  const auto lines = atEachLevel(responses, part);
  int best = 0;
  float highest = 0;
  for (int i = 0; i < countOf(responses.detectors); ++i) {
    const int level = responses.detectors[i].level;
    const float height = crestHeightAlong(responses.planes[i], lines.at(level), reach / scaleOf(level), kFarSnap) *
                         std::pow(kCoarserSnap, static_cast<float>(level));
    if (height > highest) {
      highest = height;
      best = i;
    }
  }
  const int level = responses.detectors[best].level;
  return responses.toImage(snappedTo(responses.planes[best], lines.at(level), reach / scaleOf(level)), level);
}

Polyline courseOf(const Mark& mark, Scene& scene, const std::stop_token& stop) {
  if (mark.exact || !mark.settled.empty()) {
    return mark.settled.empty() ? mark.points : mark.settled;
  }
  const cv::Size2d size = scene.size();
  Polyline course;
  forEachPart(mark.points, scene, stop, [&](const Responses& responses, const Polyline& part) {
    for (const Point point : snappedPart(responses, part, mark.reach)) {
      course.emplace_back(std::clamp(point.x, 0.0, size.width), std::clamp(point.y, 0.0, size.height));
    }
  });
  course.front() = mark.pinned[0] ? mark.points.front() : course.front();
  course.back() = mark.pinned[1] ? mark.points.back() : course.back();
  return tidied(simplified(course, kTolerance));
}

}  // namespace

Reading read(const Mark& mark, Scene& scene, const std::stop_token& stop) {
  Reading reading{
      .course = courseOf(mark, scene, stop), .heights = std::vector<float>(scene.detectors().size()), .pieces = {}};
  const auto readPart = [&reading](const Responses& responses, const Polyline& part) {
    const auto lines = atEachLevel(responses, part);
    reading.length += countOf(part);
    reading.naturalLevel = std::min(reading.naturalLevel, naturalLevelOf(responses, lines.front()));
    for (int i = 0; i < countOf(responses.detectors); ++i) {
      const int level = responses.detectors[i].level;
      const double reach = 0.5 + kReadingReach / scaleOf(level);
      reading.heights[i] +=
          static_cast<float>(part.size()) * crestHeightAlong(responses.planes[i], lines.at(level), reach);
    }
    for (int level = 0; level < kBankLevels; ++level) {
      forEachPiece(std::span(lines.at(level)), kPieceLength, [&](std::span<const Point> piece) {
        reading.pieces.at(level).push_back(traitsOf(responses, level, {piece.begin(), piece.end()}));
      });
    }
  };
  forEachPart(reading.course, scene, stop, readPart);
  for (float& height : reading.heights) {
    height /= static_cast<float>(std::max(reading.length, 1.0));
  }
  return reading;
}

}  // namespace limn
