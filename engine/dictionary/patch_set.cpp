#include "engine/dictionary/patch_set.h"

#include <algorithm>
#include <functional>

#include "engine/core/numbers.h"

namespace limn {

PatchSet::PatchSet(cv::Size shape) : shape_(shape), distances_(shape.area()) {}

int PatchSet::insert(const Patch& patch) {
  const auto [entry, isNew] = indices_.try_emplace(patch, size());
  if (isNew) {
    patches_.push_back(patch);
    const std::vector<std::uint8_t> map = distanceMap(patch);
    for (size_t pixel = 0; pixel < map.size(); ++pixel) {
      distances_[pixel].push_back(map[pixel]);
    }
  }
  return entry->second;
}

std::vector<std::uint16_t> PatchSet::distancesFrom(const Patch& patch) const {
  std::vector<std::uint16_t> sums(patches_.size());
  for (const char16_t pixel : patch) {
    // The compiler does not vectorise the form that takes two ranges, and watches both their ends.
    std::transform(sums.begin(), sums.end(), distances_[pixel].begin(), sums.begin(), std::plus<std::uint16_t>());
  }
  return sums;
}

std::optional<int> PatchSet::nearest(const Patch& patch, float radius) const {
  if (const auto same = indices_.find(patch); same != indices_.end()) {
    return same->second;
  }
  const std::vector<std::uint16_t> sums = distancesFrom(patch);
  const std::vector<std::uint8_t> map = distanceMap(patch);
  const auto hopeless = static_cast<int>(3 * radius * static_cast<float>(patch.size()));
  // Few members are hopeful, and a string is searched many characters at a time.
  std::string hopeful(sums.size(), 0);
  std::ranges::transform(sums, hopeful.begin(), [hopeless](std::uint16_t sum) { return sum <= hopeless ? 'y' : 'n'; });
  std::optional<int> best;
  for (size_t index = hopeful.find('y'); index != std::string::npos; index = hopeful.find('y', index + 1)) {
    const auto pixels = static_cast<float>(patch.size() + patches_[index].size());
    int sum = sums[index];
    if (static_cast<float>(sum) / pixels >= radius) {
      continue;
    }
    for (const char16_t pixel : patches_[index]) {
      sum += map[pixel];
    }
    const float perPixel = static_cast<float>(sum) / pixels;
    if (perPixel < radius) {
      radius = perPixel;
      best = static_cast<int>(index);
    }
  }
  return best;
}

std::vector<std::uint8_t> PatchSet::distanceMap(const Patch& patch) const {
  constexpr int kReach = 2;
  static_assert(square(kReach + 1) >= kFarthest);
  std::vector<std::uint8_t> map(shape_.area(), kFarthest);
  for (const char16_t pixel : patch) {
    const int column = pixel % shape_.width;
    const int row = pixel / shape_.width;
    for (int y = std::max(row - kReach, 0); y <= std::min(row + kReach, shape_.height - 1); ++y) {
      for (int x = std::max(column - kReach, 0); x <= std::min(column + kReach, shape_.width - 1); ++x) {
        std::uint8_t& distance = map[y * shape_.width + x];
        distance = std::min(distance, static_cast<std::uint8_t>(square(x - column) + square(y - row)));
      }
    }
  }
  return map;
}

}  // namespace limn
