#include "engine/core/tiling.h"

#include <algorithm>
#include <map>

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr double kCutOffset = 0.25;
constexpr int kMostTilesAtOnce = 48;

}  // namespace

Tiling::Tiling(cv::Size image, TileSizes sizes)
    : image_(image),
      side_(std::max(image.width, image.height) <= sizes.whole ? sizes.whole : sizes.tile),
      blockSide_(std::max(side_, sizes.block)),
      grid_(divideUp(image.width, side_), divideUp(image.height, side_)) {}

cv::Rect Tiling::coreOf(int tile) const {
  return cv::Rect(tile % grid_.width * side_, tile / grid_.width * side_, side_, side_) & bounds();
}

Tile Tiling::blockOf(int tile) const {
  const cv::Point corner = coreOf(tile).tl();
  const cv::Rect core =
      cv::Rect(corner.x - corner.x % blockSide_, corner.y - corner.y % blockSide_, blockSide_, blockSide_) & bounds();
  return {.core = core, .window = grown(core, kHalo) & bounds()};
}

cv::Rect2d Tiling::cutOf(int tile) const {
  const auto shifted = [this](cv::Point corner) {
    return Point(corner.x + (corner.x % image_.width == 0 ? 0 : kCutOffset),
                 corner.y + (corner.y % image_.height == 0 ? 0 : kCutOffset));
  };
  return {shifted(coreOf(tile).tl()), shifted(coreOf(tile).br())};
}

int Tiling::tileAt(Point point) const {
  const cv::Point place = pixelAt((point - Point(kCutOffset, kCutOffset)) / side_);
  return std::clamp(place.y, 0, grid_.height - 1) * grid_.width + std::clamp(place.x, 0, grid_.width - 1);
}

std::vector<int> Tiling::tilesIn(const cv::Rect& box) const {
  const cv::Rect inside = box & bounds();
  std::vector<int> tiles;
  for (int row = inside.y / side_; row < divideUp(inside.br().y, side_); ++row) {
    for (int column = inside.x / side_; column < divideUp(inside.br().x, side_); ++column) {
      tiles.push_back(row * grid_.width + column);
    }
  }
  return tiles;
}

std::vector<std::vector<int>> Tiling::batchesFrom(const cv::Rect& view) const {
  std::vector<int> inView = tilesIn(view);
  if (countOf(inView) > kMostTilesAtOnce) {
    inView.clear();
  }
  std::map<std::tuple<double, int, int>, std::vector<int>> ordered;
  for (int tile = 0; tile < count(); ++tile) {
    const cv::Rect block = std::ranges::binary_search(inView, tile) ? view : blockOf(tile).core;
    ordered[{block == view ? -1 : distanceBetween(block, view), block.y, block.x}].push_back(tile);
  }
  std::vector<std::vector<int>> batches;
  batches.reserve(ordered.size());
  for (auto& [place, tiles] : ordered) {
    batches.push_back(std::move(tiles));
  }
  return batches;
}

double distanceBetween(const cv::Rect& a, const cv::Rect& b) { return cv::norm(a.tl() + a.br() - b.tl() - b.br()) / 2; }

}  // namespace limn
