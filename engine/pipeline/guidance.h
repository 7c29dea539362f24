#pragma once

#include "engine/contours/selection.h"
#include "engine/core/area.h"
#include "engine/pipeline/reading.h"

namespace limn {

// A mark that one class learns from.
struct Witness {
  const Reading* reading;
  bool isEdge;  // For this class. Another class's edge is not.
  float worth;  // In ordinary strokes.
  bool isBulk;

  bool operator==(const Witness&) const = default;
};

// A line along which the answer is given.
struct Constraint {
  Polyline line;
  cv::Rect2d bounds;
  Marking marking;
  const Reading* stroke;  // If it is a mark that teaches in full.

  bool operator==(const Constraint&) const = default;
};

// All that the user has said, as it bears on one class.
struct Guidance {
  std::vector<Witness> witnesses;
  std::vector<Constraint> constraints;
  std::vector<Area> areas;
  float bulkWorth = 0;  // The most that the checked areas' blanks may be worth together.

  bool operator==(const Guidance&) const = default;
};

// A mark with what lies under it, if it is one of those that teach.
struct ReadMark {
  Mark mark;
  const Reading* reading = nullptr;

  [[nodiscard]] const Polyline& course() const {
    return reading != nullptr ? reading->course : mark.settled.empty() ? mark.points : mark.settled;
  }
};

[[nodiscard]] Guidance guidanceFor(const std::string& label, std::span<const ReadMark> marks, std::vector<Area> areas);

}  // namespace limn
