#pragma once

#include <list>

#include "engine/core/tiles.h"
#include "engine/features/responses.h"
#include "engine/pipeline/snapshot.h"

namespace limn {

// One image as one bank sees it: its tiles, their responses, and the sample that stands for it all.
class Scene {
 public:
  Scene(const Snapshot& snapshot, int tileSide, const std::stop_token& stop);

  // Whether the snapshot would give this same scene.
  [[nodiscard]] bool serves(const Snapshot& snapshot) const;
  [[nodiscard]] cv::Size size() const { return image_->size(); }
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }

  // Of a tile's window. The most recently used are cached.
  [[nodiscard]] std::shared_ptr<const Responses> responses(const Tile& tile, const std::stop_token& stop);

  // The responses of fixed windows. For an image of one tile, that is the tile.
  [[nodiscard]] const std::vector<std::shared_ptr<const Responses>>& sample() const { return sample_; }
  [[nodiscard]] const std::vector<Detector>& detectors() const { return sample_.front()->detectors; }
  // For each detector, the length of edge that it finds in the sample, in image pixels.
  [[nodiscard]] const std::vector<float>& extents() const { return extents_; }

 private:
  std::shared_ptr<const TileSource> image_;
  std::shared_ptr<const Bank> bank_;
  std::vector<Tile> tiles_;
  bool mayDenoise_;
  Preparation preparation_;
  std::vector<std::shared_ptr<const Responses>> sample_;
  std::vector<float> extents_;
  std::list<std::shared_ptr<const Responses>> cache_;  // Most recently used first.
};

}  // namespace limn
