#pragma once

#include "engine/core/tiling.h"
#include "engine/features/responses.h"
#include "engine/pipeline/snapshot.h"

namespace limn {

// One image as one bank sees it: its tiles, their responses, and the sample that stands for it all.
class Scene {
 public:
  Scene(const Snapshot& snapshot, TileSizes sizes, const std::stop_token& stop);

  // Whether the snapshot would give this same scene.
  [[nodiscard]] bool serves(const Snapshot& snapshot) const;

  [[nodiscard]] cv::Size size() const { return image_->size(); }
  [[nodiscard]] const Tiling& tiling() const { return tiling_; }

  // Of the block that holds the tile. Those nearest to the view stay cached.
  [[nodiscard]] std::shared_ptr<const Responses> responses(int tile, const std::stop_token& stop);
  [[nodiscard]] bool hasResponses(int tile) const;
  void forgetResponses(int tile);
  void lookAt(const cv::Rect& view) { view_ = view; }
  // Computes as many of those as will stay.
  void fillCache(const std::stop_token& stop);

  // The responses of fixed windows. For an image of one tile, that is the tile.
  [[nodiscard]] const std::vector<std::shared_ptr<const Responses>>& sample() const { return sample_; }
  [[nodiscard]] const std::vector<Detector>& detectors() const { return sample_.front()->detectors; }
  // For each detector, the length of edge that it finds in the sample, in image pixels.
  [[nodiscard]] const std::vector<float>& extents() const { return extents_; }

 private:
  // A tile of each, nearest to the view first.
  [[nodiscard]] std::vector<int> blocksToKeep() const;

  std::shared_ptr<const TileSource> image_;
  std::shared_ptr<const Bank> bank_;
  Tiling tiling_;
  bool mayDenoise_;
  Preparation preparation_;
  std::vector<std::shared_ptr<const Responses>> sample_;
  std::vector<float> extents_;
  cv::Rect view_;
  std::vector<std::shared_ptr<const Responses>> cache_;
};

// The part of the responses in `window`, whose corner is on the grid of every level. It shares their pixels.
[[nodiscard]] Responses cropped(Responses responses, const cv::Rect& window);

}  // namespace limn
