#include "engine/pipeline/scene.h"

#include <opencv2/core.hpp>

#include "engine/diffusion/flow_settings.h"
#include "engine/kernels/rows.h"
#include "engine/pipeline/model.h"

namespace limn {
namespace {

constexpr int kHalo = 128;  // A multiple of the bank's stride at every level, so tiles agree on its grid.
constexpr int kMostCachedPixels = 16'000'000;  // About 50 bytes each.
constexpr double kRidgeWidth = 3;              // A ridge's area in the bank's output, per unit of length.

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

Scene::Scene(const Snapshot& snapshot, int tileSide, const std::stop_token& stop)
    : image_(snapshot.image),
      bank_(snapshot.model->bank),
      tiles_(tilesOf(image_->size(), tileSide, kHalo)),
      mayDenoise_(snapshot.settings.denoise),
      preparation_{.exposure = Exposure(*image_, sampleWindows(image_->size(), tileSide)), .denoising = {}} {
  if (mayDenoise_ && isNoisy(*image_, preparation_.exposure)) {
    preparation_.denoising = parametersFor({}, measureNoise(*image_));
  }
  for (const cv::Rect& window : sampleWindows(image_->size(), tileSide)) {
    sample_.push_back(responses({.core = window, .window = window}, stop));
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

std::shared_ptr<const Responses> Scene::responses(const Tile& tile, const std::stop_token& stop) {
  const auto cached = std::ranges::find(cache_, tile.window, &Responses::window);
  if (cached != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, cached);
    return cache_.front();
  }
  int pixels = tile.window.area();
  std::erase_if(cache_,
                [&pixels](const auto& responses) { return (pixels += responses->window.area()) > kMostCachedPixels; });
  return cache_.emplace_front(
      std::make_shared<Responses>(responsesOf(*image_, tile.window, preparation_, *bank_, stop)));
}

}  // namespace limn
