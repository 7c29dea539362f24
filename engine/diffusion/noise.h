#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/core/tile_source.h"

namespace limn {

// In the channel's own units.
struct ChannelNoise {
  double noise = 0;   // The standard deviation of its white noise.
  double detail = 0;  // The root mean square of what varies within a few pixels, noise apart.
  // That of white noise as strong as its noise is in the middle frequencies. JPEG and demosaicing leave
  // those and remove the fine ones. Zero if the noise is white. Even grain, such as asphalt's, looks the same.
  double correlated = 0;

  // What an estimate of derivatives has to remove.
  [[nodiscard]] double level() const { return std::max(noise, correlated); }
};

// From some cosine components of the patches in which others are weakest. In noise they are
// independent, so the choice avoids texture without bias. Measured on fixed windows.
[[nodiscard]] std::vector<ChannelNoise> measureNoise(const TileSource& image, int patches = 20'000);

// The root mean square over the channels.
[[nodiscard]] ChannelNoise overall(std::span<const ChannelNoise> channels);

}  // namespace limn
