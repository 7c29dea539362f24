#include "engine/features/network.h"

#include "engine/core/parallel.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr int kBandRows = 16;
// In a smaller image, handing the bands between threads takes about as long as it saves.
constexpr int kLeastSharedPixels = 400'000;

cv::Range rowsRead(const Layer& layer, cv::Range rows, int input) {
  return std::visit([&](const auto& operation) { return operation.rowsRead(rows, input); }, layer.operation);
}

int rowsAtOnce(const Layer& layer) {
  const auto* tiled = std::get_if<TiledConvolve>(&layer.operation);
  return tiled != nullptr ? tiled->tileSide() : 1;
}

// Computes a layer's rows only when the next needs them, and drops them once they have been used.
// The maps then stay in the caches, and little memory is fetched from the system, which costs as
// much as the arithmetic.
class Pass {
 public:
  Pass(const Network& network, Shape image, RowReader read, std::stop_token stop)
      : layers_(network.layers), read_(std::move(read)), stop_(std::move(stop)) {
    maps_.emplace_back(image);
    for (const Layer& layer : layers_) {
      const Shape input = maps_[layer.inputs.front()].shape();
      maps_.emplace_back(
          std::visit([&](const auto& operation) { return operation.shapeAfter(input); }, layer.operation));
    }
  }

  void run(const RowWriter& write) {
    FeatureMap& output = maps_.back();
    const int height = output.shape().size.height;
    for (int top = 0; top < height; top += kBandRows) {
      const int end = std::min(top + kBandRows, height);
      require(countOf(layers_), end);
      perform({.count = end - top, .work = [&](int i) { write(top + i, floatsOf(output, top + i)); }});
      output.releaseAbove(end);
    }
  }

 private:
  static std::span<float> floatsOf(const FeatureMap& map, int y) {
    return {map.row(y), static_cast<size_t>(map.shape().size.width) * map.shape().depth};
  }

  // Computes a map at least as far as `end`, or to its bottom.
  void require(int index, int end) {
    FeatureMap& map = maps_[index];
    const int height = map.shape().size.height;
    const int multiple = index == 0 ? 1 : rowsAtOnce(layers_[index - 1]);
    while (map.end() < std::min(end, height)) {
      const int next = roundUp(std::min(end, map.end() + kBandRows), multiple);
      const cv::Range rows(map.end(), std::min(next, height));
      if (index == 0) {
        map.growTo(rows.end);
        perform({.count = rows.size(), .work = [&](int i) { read_(rows.start + i, floatsOf(map, rows.start + i)); }});
      } else {
        apply(layers_[index - 1], rows, map);
      }
    }
  }

  void apply(const Layer& layer, cv::Range rows, FeatureMap& output) {
    for (int i = 0; i < countOf(layer.inputs); ++i) {
      require(layer.inputs[i], rowsRead(layer, rows, i).end);
    }
    output.growTo(rows.end);
    const Band band{maps_[layer.inputs.front()], maps_[layer.inputs.back()], output, rows};
    perform(std::visit([&](const auto& operation) { return operation.fill(band); }, layer.operation));
    for (const int input : layer.inputs) {
      maps_[input].releaseAbove(firstRowNeeded(input));
    }
  }

  [[nodiscard]] int firstRowNeeded(int index) const {
    int first = maps_[index].end();
    for (int k = 0; k < countOf(layers_); ++k) {
      const int next = maps_[k + 1].end();
      for (int i = 0; i < countOf(layers_[k].inputs); ++i) {
        if (layers_[k].inputs[i] == index) {
          first = std::min(first, rowsRead(layers_[k], {next, next + 1}, i).start);
        }
      }
    }
    return first;
  }

  void perform(const Pieces& pieces) const {
    const auto work = [&](int index) {
      throwIfStopped(stop_);
      pieces.work(index);
    };
    if (maps_.front().shape().size.area() >= kLeastSharedPixels) {
      inParallel(pieces.count, work);
      return;
    }
    for (int index = 0; index < pieces.count; ++index) {
      work(index);
    }
  }

  const std::vector<Layer>& layers_;
  RowReader read_;
  std::stop_token stop_;
  std::deque<FeatureMap> maps_;  // Numbered like the layers' inputs.
};

}  // namespace

void forward(const Network& network, Shape image, const RowReader& read, const RowWriter& write,
             const std::stop_token& stop) {
  Pass(network, image, read, stop).run(write);
}

}  // namespace limn
