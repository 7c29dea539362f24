// What the user has said, as it bears on one class.
#pragma once

#include "engine/core/area.h"
#include "engine/features/stroke_features.h"

namespace limn {

// What the user has said about a link of the ridge graph.
enum class Marking : std::uint8_t {
  None,
  Edge,
  NotEdge,
  Hidden,  // Never proposed, which says nothing of whether it is an edge.
  Barred,  // Not by the user: it runs along the frame.
};

// A mark that one class learns from.
struct TrainingMark {
  const StrokeFeatures* features;
  bool isEdge;  // For this class. Another class's edge is not.
  float trust;  // 1 for a stroke; less for one of many decided at once.

  // In strokes of ordinary length. A stroke's pixels are far from independent.
  [[nodiscard]] float weight() const;
  bool operator==(const TrainingMark&) const = default;
};

// A line along which the answer is given.
struct Constraint {
  Polyline line;
  cv::Rect2d bounds;
  Marking marking;
  const StrokeFeatures* stroke;  // If a hand drew it, or it teaches in full.

  bool operator==(const Constraint&) const = default;
};

struct Guidance {
  std::vector<TrainingMark> marks{};
  std::vector<Constraint> constraints{};
  std::vector<Area> areas{};
  float bulkWeight = 0;  // The most that the checked areas' blanks may weigh together.

  bool operator==(const Guidance&) const = default;
};

// A mark with what lies under it, if it is one of those that teach.
struct ReadMark {
  Mark mark;
  const StrokeFeatures* features = nullptr;

  [[nodiscard]] const Polyline& course() const {
    return features != nullptr ? features->course : mark.settled.empty() ? mark.points : mark.settled;
  }
};

[[nodiscard]] Guidance guidanceFor(const std::string& label, std::span<const ReadMark> marks, std::vector<Area> areas);

}  // namespace limn
