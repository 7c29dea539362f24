#include "engine/pipeline/scene.h"

#include <opencv2/core.hpp>

#include "engine/diffusion/flow_settings.h"
#include "engine/kernels/rows.h"
#include "engine/pipeline/model.h"

namespace limn {
namespace {

// Responses take about 50 bytes a pixel. All of them are kept for an image up to this size, and for a
// larger one those of the view, and of one block more to work in.
constexpr double kLargestCachedImage = 14e6;
constexpr int kFewestCachedBlocks = 4;
constexpr int kMostCachedBlocks = 12;
constexpr double kRidgeWidth = 3;  // A ridge's area in the bank's output, per unit of length.

// Below this share of the image's range, removing the noise is not worth its time.
constexpr float kLeastNoise = 0.05F;

bool isNoisy(const TileSource& image, const Exposure& exposure) {
  constexpr int kFewPatches = 500;
  cv::Mat1f noise;
  for (const ChannelNoise& channel : measureNoise(image, kFewPatches)) {
    noise.push_back(static_cast<float>(channel.noise));
  }
  return cv::mean(exposure.slopesToRgb(noise.reshape(image.channels(), 1)).reshape(1))[0] > kLeastNoise;
}

}  // namespace

Scene::Scene(const Snapshot& snapshot, TileSizes sizes, const std::stop_token& stop)
    : image_(snapshot.image),
      bank_(snapshot.model->bank),
      tiling_(image_->size(), sizes),
      mayDenoise_(snapshot.settings.denoise),
      preparation_{.exposure = Exposure(*image_, sampleWindows(image_->size(), sizes.whole)), .denoising = {}} {
  if (mayDenoise_ && isNoisy(*image_, preparation_.exposure)) {
    preparation_.denoising = parametersFor({}, measureNoise(*image_));
  }
  for (const cv::Rect& window : sampleWindows(image_->size(), sizes.whole)) {
    sample_.push_back(tiling_.count() == 1
                          ? responses(0, stop)
                          : std::make_shared<Responses>(responsesOf(*image_, window, preparation_, *bank_, stop)));
  }
  extents_.resize(detectors().size());
  for (const auto& responses : sample_) {
    for (size_t i = 0; i < extents_.size(); ++i) {
      extents_[i] +=
          static_cast<float>(cv::sum(responses->planes[i])[0] / kCertain / kRidgeWidth * scaleOf(detectors()[i].level));
    }
  }
}

bool Scene::serves(const Snapshot& snapshot) const {
  return snapshot.image == image_ && snapshot.model->bank == bank_ && snapshot.settings.denoise == mayDenoise_;
}

std::vector<int> Scene::blocksToKeep() const {
  const bool keepsAll = size().area() <= kLargestCachedImage;
  std::vector<int> blocks;
  const std::vector<std::vector<int>> batches = tiling_.batchesFrom(view_);
  for (const std::vector<int>& batch : batches) {
    const int most = keepsAll ? tiling_.count() : &batch == &batches.front() ? kMostCachedBlocks : kFewestCachedBlocks;
    for (const int tile : batch) {
      if (const int first = tiling_.tileAt(centreOf(tiling_.blockOf(tile).core.tl()));
          countOf(blocks) < most && std::ranges::count(blocks, first) == 0) {
        blocks.push_back(first);
      }
    }
  }
  return blocks;
}

bool Scene::hasResponses(int tile) const {
  return std::ranges::count(cache_, tiling_.blockOf(tile).window, &Responses::window) > 0;
}

std::shared_ptr<const Responses> Scene::responses(int tile, const std::stop_token& stop) {
  const cv::Rect window = tiling_.blockOf(tile).window;
  if (const auto cached = std::ranges::find(cache_, window, &Responses::window); cached != cache_.end()) {
    return *cached;
  }
  std::erase_if(cache_, [this, kept = blocksToKeep()](const auto& block) {
    return std::ranges::count(kept, block->window, [this](int some) { return tiling_.blockOf(some).window; }) == 0;
  });
  return cache_.emplace_back(std::make_shared<Responses>(responsesOf(*image_, window, preparation_, *bank_, stop)));
}

void Scene::forgetResponses(int tile) {
  std::erase_if(cache_, [window = tiling_.blockOf(tile).window](const auto& block) { return block->window == window; });
}

void Scene::fillCache(const std::stop_token& stop) {
  for (const int tile : blocksToKeep()) {
    std::ignore = responses(tile, stop);
  }
}

Responses cropped(Responses responses, const cv::Rect& window) {
  const auto partAt = [box = window - responses.window.tl()](int level) {
    return cv::Rect(cv::Point(box.x >> level, box.y >> level),
                    cv::Point(divideUp(box.br().x, 1 << level), divideUp(box.br().y, 1 << level)));
  };
  for (size_t i = 0; i < responses.planes.size(); ++i) {
    responses.planes[i] = responses.planes[i](partAt(responses.detectors[i].level));
  }
  for (int level = 0; ClassicalResponses & planes : responses.classical) {
    const cv::Rect part = partAt(level++);
    planes = {.colour = planes.colour(part), .laplacian = planes.laplacian(part), .gradient = planes.gradient(part)};
  }
  responses.window = window;
  return responses;
}

}  // namespace limn
