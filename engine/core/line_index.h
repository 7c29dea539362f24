#pragma once

#include <cstdint>

#include "engine/core/geometry.h"
#include "engine/core/shared_map.h"

namespace limn {

// Finds the lines near a place, at a cost that does not depend on how many lie elsewhere.
class LineIndex {
 public:
  using Key = std::uint64_t;

  void insert(Key key, const Polyline& line);
  void erase(Key key, const Polyline& line);

  // Ascending. It holds every line that enters the box, and some that only come near.
  [[nodiscard]] std::vector<Key> near(const cv::Rect2d& box) const;

 private:
  SharedMap<std::vector<Key>> buckets_;
};

}  // namespace limn
