// A fully convolutional network, as a list of layers, and its forward pass.
#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/kernels/filters.h"

namespace limn {

struct Footprint {
  int side = 1;
  int stride = 1;
  int padding = 0;  // At most one pixel.
};

struct Convolve {
  Footprint footprint;
  Filters filters;
};
struct Average {  // Over the footprint's pixels inside the image.
  Footprint footprint;
};
struct Enlarge {  // Bilinear.
  int factor = 1;
};
struct Add {};
struct Divide {};

struct Layer {
  std::variant<Convolve, Average, Enlarge, Add, Divide> operation;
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

// The last layer's output for a float image. Its channels are rounded up to whole filter blocks.
[[nodiscard]] cv::Mat forward(const Network& network, const cv::Mat& image, const std::stop_token& stop = {});

}  // namespace limn
