// A fully convolutional network, as a list of layers, and its forward pass.
#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/features/operations.h"
#include "engine/features/tiled_convolve.h"

namespace limn {

struct Layer {
  std::variant<Convolve, TiledConvolve, Average, MergeEnlarged> operation;
  std::vector<int> inputs;  // 0 is the image; k is the output of layer k - 1.
};

struct Network {
  std::vector<Layer> layers;
  // The last layer holds this many pixels, across and down, in each of its own: output c's pixel
  // (dx, dy) is in channel (c * block + dy) * block + dx.
  int block = 1;
  std::map<std::string, std::string> metadata;
};

// Reads the operators that the training recipe uses. Throws Error for anything else.
[[nodiscard]] Network readOnnx(std::string_view bytes);

// Each is called once for every row, perhaps from several threads at once.
using RowReader = std::function<void(int y, std::span<float> row)>;
using RowWriter = std::function<void(int y, std::span<const float> row)>;

// `read` fills the image's rows. `write` is given the last layer's, whose channels are rounded up
// to whole filter blocks.
void forward(const Network& network, Shape image, const RowReader& read, const RowWriter& write,
             const std::stop_token& stop = {});

}  // namespace limn
