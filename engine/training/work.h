#pragma once

#include <functional>

#include "engine/pipeline/snapshot.h"

namespace limn {

// The work to learn from. Each item is one image or slice, with each person's snapshot of it. It is read when it is
// needed, perhaps several times, so memory does not grow with `count`. A done slice has wholeImage() among its areas.
struct TrainingWork {
  int count = 0;
  std::function<std::vector<Snapshot>(int item)> read;
};

}  // namespace limn
