#pragma once

#include <span>
#include <vector>

#include "engine/core/tile_source.h"

namespace limn {

// In the channel's own units.
struct ChannelNoise {
  double noise = 0;   // The standard deviation of its white noise.
  double detail = 0;  // The root mean square of what varies within a few pixels, noise apart.
};

// From the fine cosine components of the patches whose coarse ones are weakest. In white noise the
// two are independent, so the choice avoids texture without bias. Measured on fixed windows.
[[nodiscard]] std::vector<ChannelNoise> measureNoise(const TileSource& image, int patches = 20'000);

// The root mean square over the channels.
[[nodiscard]] ChannelNoise overall(std::span<const ChannelNoise> channels);

}  // namespace limn
