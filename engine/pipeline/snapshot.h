#pragma once

#include <memory>

#include "engine/core/mark.h"
#include "engine/core/tile_source.h"
#include "engine/pipeline/settings.h"

namespace limn {

struct Model;

// What a result holds besides curves. Each includes those before it.
enum class Detail { Curves, Maps, Replay };

// Everything that a result depends on.
struct Snapshot {
  std::shared_ptr<const TileSource> image;
  std::shared_ptr<const Model> model;
  std::vector<Mark> marks{};  // Their order does not matter.
  Settings settings{};
  int slice = 0;  // The slice that `image` is. Marks on others are passed over.
  Detail detail = Detail::Curves;
};

}  // namespace limn
