// Small binary patches of edges, and the Chamfer distances between them.
#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace limn {

// The edge pixels' indices in raster order, ascending. As a string it hashes and compares, and
// needs no allocation when short.
using Patch = std::u16string;

// Chamfer(a, b) sums, over the edge pixels of each, the squared distance to the other's nearest,
// capped at kFarthest.
class PatchSet {
 public:
  static constexpr int kFarthest = 6;

  explicit PatchSet(cv::Size shape);

  [[nodiscard]] cv::Size shape() const { return shape_; }
  [[nodiscard]] int size() const { return static_cast<int>(patches_.size()); }
  [[nodiscard]] const Patch& operator[](int index) const { return patches_[index]; }

  // Its index, which is new unless the very same patch is there.
  int insert(const Patch& patch);

  // The capped squared distance from a pixel to the nearest edge pixel of a member.
  [[nodiscard]] int distance(int pixel, int index) const { return distances_[pixel][index]; }

  // For each member, the half of Chamfer(patch, member) that sums over the pixels of `patch`.
  [[nodiscard]] std::vector<std::uint16_t> distancesFrom(const Patch& patch) const;

  // The closest member, if its Chamfer distance per edge pixel is at most `radius`.
  [[nodiscard]] std::optional<int> nearest(const Patch& patch, float radius) const;

  bool operator==(const PatchSet& other) const { return shape_ == other.shape_ && patches_ == other.patches_; }

 private:
  [[nodiscard]] std::vector<std::uint8_t> distanceMap(const Patch& patch) const;

  cv::Size shape_;
  std::vector<Patch> patches_;
  std::vector<float> lengths_;  // Their edge pixels.
  std::unordered_map<Patch, int> indices_;
  std::vector<std::vector<std::uint8_t>> distances_;  // By pixel, then by member.
};

}  // namespace limn
