#pragma once

#include <memory>

#include "engine/core/area.h"
#include "engine/core/mark.h"
#include "engine/core/tile_source.h"
#include "engine/pipeline/settings.h"

namespace limn {

struct Model;

// What a result holds. Each includes those before it.
enum class Detail { Snapping, Proposals, Maps, Replay };

// Everything that a result depends on.
struct Snapshot {
  std::shared_ptr<const TileSource> image;
  std::shared_ptr<const Model> model;
  std::vector<Mark> marks{};  // Their order does not matter.
  std::vector<Area> areas{};
  Settings settings{};
  int slice = 0;  // The slice that `image` is. Marks on others are passed over.
  Detail detail = Detail::Proposals;
  std::string shownLabel = kDefaultLabel;  // The class whose maps, doubts and lesson are wanted.
};

}  // namespace limn
