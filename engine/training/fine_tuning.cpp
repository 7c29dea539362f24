#include "engine/training/fine_tuning.h"

#include <opencv2/core.hpp>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/network/optimiser.h"

namespace limn {
namespace {

constexpr float kEdgeWeight = 2;  // Edges are rare; without this the faint ones are given up.

Filters widened(const Filters& filters, int side, int channels) {
  const int depth = filters.weights.rows / square(side);
  Filters wide = filters;
  wide.weights = cv::Mat1f(square(side) * channels, filters.outputs(), 0.0F);
  for (int place = 0; place < square(side); ++place) {
    filters.weights.rowRange(place * depth, (place + 1) * depth)
        .copyTo(wide.weights.rowRange(place * channels, place * channels + depth));
  }
  return wide;
}

// Of the convolutions whose sum the map is.
void mixOutputs(Network& network, int map, const cv::Mat1f& mixes) {
  Layer& layer = network.layers[map - 1];
  auto* convolve = std::get_if<Convolve>(&layer.operation);
  if (convolve == nullptr) {
    std::ranges::for_each(layer.inputs, [&](int input) { mixOutputs(network, input, mixes); });
    return;
  }
  Filters& filters = convolve->filters;
  Filters mixing(filters.outputs(), 4 * mixes.rows);
  for (int head = 0; head < mixes.rows; ++head) {
    for (int kind = 0; kind < mixes.cols; ++kind) {
      mixing.weights(cv::Rect(4 * head, 4 * kind, 4, 4)).diag().setTo(mixes(head, kind));
    }
  }
  filters.weights = cv::Mat1f(filters.weights * mixing.weights);
  filters.bias = cv::Mat1f(filters.bias * mixing.weights);
}

// The sums in Dice's coefficient 2 * both / (found + truth), over recent crops.
struct Overlap {
  double both = 0;
  double sizes = 0;
};

// Of the cross entropy, and of Dice's loss.
Overlap writeGradient(const cv::Mat2b& labels, int head, Overlap recent, const cv::Mat1f& logits, cv::Mat1f& gradient) {
  const int depth = logits.cols / (Crop::kSide / 2);
  const auto dice = static_cast<float>(2 * recent.both / (recent.sizes + 1));
  const auto diceWeight = static_cast<float>(0.3 * 2 * square(Crop::kSide) / (recent.sizes + 100));
  const float edgeWeight = 3;
  Overlap overlap;
  for (int y = 0; y < Crop::kSide; ++y) {
    for (int x = 0; x < Crop::kSide; ++x) {
      const cv::Point at(x / 2 * depth + 4 * head + y % 2 * 2 + x % 2, y / 2);
      const float target = static_cast<float>(labels(y, x)[0]) / 255;
      const float weight = static_cast<float>(labels(y, x)[1]) / Crop::kFullWeight;
      const float found = logistic(std::clamp(logits(at), -16.0F, 16.0F));
      gradient(at) = weight * ((1 + (edgeWeight - 1) * target) * (found - target) +
                               diceWeight * (dice * found - target) * found * (1 - found));
      overlap.both += weight * found * target;
      overlap.sizes += weight * (square(found) + square(target));
    }
  }
  return overlap;
}

}  // namespace

Network withHeads(const Network& encoder, const cv::Mat1f& mixes, int channels) {
  const int output = encoder.outputs.front();
  Network network{
      .layers = {encoder.layers.begin(), encoder.layers.begin() + output}, .outputs = {output}, .metadata = {}};
  for (Layer& layer : network.layers) {
    if (auto* convolve = std::get_if<Convolve>(&layer.operation)) {
      Filters& filters = convolve->filters;
      filters.weights = layer.inputs.front() == 0 ? widened(filters, convolve->footprint.side, channels).weights
                                                  : filters.weights.clone();
      filters.bias = filters.bias.clone();
      if (layer.inputs.front() == 0 && &layer != &network.layers.front()) {
        filters.rectified = false;
      }
    }
  }
  mixOutputs(network, output, mixes);
  return network;
}

TrainedNetwork fineTuned(Network network, CropPool& crops, int steps, const std::function<void(double)>& onStep,
                         const std::stop_token& stop) {
  const int kBatch = 4;
  Optimiser optimiser(network);
  std::vector<Overlap> recent;
  for (int step = 0; step < steps; ++step) {
    throwIfStopped(stop);
    crops.advance(kBatch, stop);
    const Backpropagation backpropagation(network, Precision::Fast);
    std::vector<Gradient> gradients(kBatch);
    std::vector<std::vector<Overlap>> overlaps(kBatch);
    inParallel(kBatch, [&](int i) {
      const Crop crop = crops.cropNumber(step * kBatch + i);
      gradients[i] = backpropagation.gradientOf(crop.input, [&](const cv::Mat1f& logits, cv::Mat1f& gradient) {
        for (int head = 0; head < countOf(crop.labels); ++head) {
          overlaps[i].push_back(crop.labels[head].empty()
                                    ? Overlap()
                                    : writeGradient(crop.labels[head], head, step > 0 ? recent[head] : Overlap{0, 1e4},
                                                    logits, gradient));
        }
      });
    });
    recent.resize(overlaps[0].size());
    for (const auto& ofCrop : overlaps) {
      for (size_t head = 0; head < recent.size(); ++head) {
        const double share = std::max(0.03, 1.0 / (step * kBatch + 1));
        recent[head].both += share * (ofCrop[head].both - recent[head].both);
        recent[head].sizes += share * (ofCrop[head].sizes - recent[head].sizes);
      }
    }
    const double done = (step + 1.0) / steps;
    optimiser.step(gradients, static_cast<float>(0.04 * std::min({(step + 1) / 20.0, 1.0, 1.5 * (1 - done) + 0.01})));
    onStep(done);
  }
  return TrainedNetwork(std::move(network));
}

}  // namespace limn
