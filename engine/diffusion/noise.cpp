#include "engine/diffusion/noise.h"

#include <opencv2/core.hpp>

#include "engine/core/tiles.h"
#include "engine/kernels/filters.h"

namespace limn {
namespace {

constexpr int kSampleSide = 960;
constexpr int kPatchSide = 8;
constexpr int kArea = square(kPatchSide);
constexpr int kQuietOneIn = 12;
constexpr double kLeastWhite = 4;  // Noise is never this much stronger in coarse components than in fine.

// Mean squares of a patch's cosine components.
struct Energy {
  double coarse = 0;
  double fine = 0;
  double all = 0;
};

Filters cosines() {
  Filters filters(kArea, kArea);
  for (int pixel = 0; pixel < kArea; ++pixel) {
    cv::Mat1f impulse(kPatchSide, kPatchSide, 0.0F);
    impulse(pixel) = 1;
    cv::dct(impulse, filters.weights.row(pixel).reshape(1, kPatchSide));
  }
  return filters;
}

Energy energyOf(const std::array<float, kArea>& components) {
  Energy energy;
  for (int i = 1; i < kArea; ++i) {
    const int frequency = i / kPatchSide + i % kPatchSide;
    const double power = square<double>(components[i]);
    energy.coarse += frequency <= 6 ? power : 0;
    energy.fine += frequency >= 9 ? power : 0;
    energy.all += power;
  }
  return {.coarse = energy.coarse / 27, .fine = energy.fine / 21, .all = energy.all / (kArea - 1)};
}

// Patches that touch no-data are left out.
void addPatches(const cv::Mat1f& plane, int most, std::vector<Energy>& energies) {
  static const Filters kCosines = cosines();
  const cv::Size places = plane.size() - cv::Size(kPatchSide - 1, kPatchSide - 1);
  const int count = places.empty() ? 0 : places.area();
  for (int i = 0; i < count; i += (count / most) | 1) {
    const cv::Point corner(i % places.width, i / places.width);
    std::array<float, kArea> patch{};
    for (int y = 0; y < kPatchSide; ++y) {
      std::copy_n(&plane(corner.y + y, corner.x), kPatchSide, &patch[y * kPatchSide]);
    }
    std::ranges::transform(patch, patch.begin(), [first = patch.front()](float value) { return value - first; });
    if (std::ranges::all_of(patch, [](float value) { return std::isfinite(value); })) {
      std::array<float, kArea> components{};
      applyFilters(kCosines, {.first = patch.data(), .count = 1}, components.data());
      energies.push_back(energyOf(components));
    }
  }
}

Energy meanOf(std::span<const Energy> energies) {
  Energy mean;
  for (const Energy& energy : energies) {
    mean.coarse += energy.coarse / countOf(energies);
    mean.fine += energy.fine / countOf(energies);
    mean.all += energy.all / countOf(energies);
  }
  return mean;
}

ChannelNoise noiseOf(std::vector<Energy> energies) {
  std::ranges::stable_sort(energies, {}, &Energy::coarse);
  const auto quietest = [](std::span<const Energy> some) {
    return meanOf(some.first(divideUp(countOf(some), kQuietOneIn)));
  };
  // Flat patches are saturated if the rest looks like noise, and otherwise show that there is none.
  Energy quiet = quietest({std::ranges::upper_bound(energies, 0.0, {}, &Energy::coarse), energies.end()});
  if (quiet.coarse > kLeastWhite * quiet.fine) {
    quiet = quietest(energies);
  }
  return {.noise = std::sqrt(quiet.fine), .detail = std::sqrt(std::max(meanOf(energies).all - quiet.fine, 0.0))};
}

}  // namespace

std::vector<ChannelNoise> measureNoise(const TileSource& image, int patches) {
  const std::vector<cv::Rect> windows = sampleWindows(image.size(), kSampleSide);
  std::vector<std::vector<Energy>> energies(image.channels());
  for (const cv::Rect& window : windows) {
    std::vector<cv::Mat1f> planes;
    cv::split(image.read(window), planes);
    for (size_t channel = 0; channel < planes.size(); ++channel) {
      addPatches(planes[channel], patches / countOf(windows), energies[channel]);
    }
  }
  std::vector<ChannelNoise> result(energies.size());
  std::ranges::transform(energies, result.begin(), noiseOf);
  return result;
}

ChannelNoise overall(std::span<const ChannelNoise> channels) {
  ChannelNoise all;
  for (const ChannelNoise& channel : channels) {
    all.noise = std::hypot(all.noise, channel.noise / std::sqrt(channels.size()));
    all.detail = std::hypot(all.detail, channel.detail / std::sqrt(channels.size()));
  }
  return all;
}

}  // namespace limn
