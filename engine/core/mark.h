#pragma once

#include <string>

#include "engine/core/fingerprint.h"

namespace limn {

inline constexpr const char* kDefaultLabel = "edge";

enum class MarkKind { Edge, NotEdge };

// One stroke of the user's.
struct Mark {
  static constexpr double kDefaultReach = 3;
  static constexpr double kLargestReach = 64;

  MarkKind kind = MarkKind::Edge;
  Polyline points{};             // As the hand drew them; at least one.
  bool exact = false;            // Otherwise the engine snaps it onto the edge under it.
  double reach = kDefaultReach;  // How far the hand may have strayed, in pixels.
  std::string label = kDefaultLabel;
  int slice = 0;
  // Where an earlier engine put it, if it was saved. A later engine must not move it.
  std::vector<Polyline> settled{};

  bool operator==(const Mark&) const = default;

  // Of the stroke itself: settling, or another label, leaves it the same.
  [[nodiscard]] Fingerprint fingerprint() const {
    return fingerprintOf(points, fingerprintOf({{kind == MarkKind::Edge ? 1.0 : 0.0, exact ? 0 : reach}}, slice));
  }
};

}  // namespace limn
