#pragma once

#include <array>
#include <string>

#include "engine/core/geometry.h"

namespace limn {

// A point of one class on one slice. It names the region or the node that is there.
struct Spot {
  std::string label{};
  int slice = 0;
  Point place{};

  bool operator==(const Spot&) const = default;
};

// What the user has said about a node or a region. These come and go with the curves, so it is pinned to a place.
struct Pin {
  enum class Kind {
    Cut,         // The curves that end here are not one.
    Object,      // Among outlines.
    Background,  // Likewise.
    Unlinked,    // The region takes no number from the slice before.
    Linked,      // It takes the number of `earlier`.
  };

  Kind kind = Kind::Cut;
  Spot spot{};
  Spot earlier{};

  bool operator==(const Pin&) const = default;
};

// As files spell them.
inline constexpr std::array<const char*, 5> kPinNames{"cut", "object", "background", "unlinked", "linked"};

}  // namespace limn
