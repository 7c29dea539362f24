#include "engine/features/network.h"

#include <opencv2/core.hpp>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/kernels/rows.h"

namespace limn {
namespace {

// Hands out images that lie inside a frame of zeros, which is the convolutions' padding. It reuses
// those that are no longer held, since fresh memory costs as much as a light layer.
class Workspace {
 public:
  cv::Mat take(cv::Size size, int channels) {
    const cv::Size framed = size + cv::Size(2, 2);
    const cv::Rect inside({1, 1}, size);
    for (const cv::Mat& buffer : buffers_) {
      if (buffer.size() == framed && buffer.channels() == channels && buffer.u->refcount == 1) {
        return buffer(inside);
      }
    }
    const cv::Mat& buffer = buffers_.emplace_back(framed, CV_32FC(channels));
    for (const cv::Mat& side :
         {buffer.row(0), buffer.row(size.height + 1), buffer.col(0), buffer.col(size.width + 1)}) {
      side.reshape(1).setTo(0);
    }
    return buffer(inside);
  }

 private:
  std::vector<cv::Mat> buffers_;
};

cv::Size sizeAfter(const Footprint& footprint, cv::Size size) {
  const auto along = [&](int length) {
    return (length + 2 * footprint.padding - footprint.side) / footprint.stride + 1;
  };
  return {along(size.width), along(size.height)};
}

// Applies one layer to its inputs.
struct Step {
  const cv::Mat& input;
  const cv::Mat& second;
  Workspace& workspace;

  cv::Mat operator()(const Convolve& layer) const {
    const Footprint& footprint = layer.footprint;
    CV_Assert(layer.filters.weights.rows == square(footprint.side) * input.channels());
    cv::Mat output = workspace.take(sizeAfter(footprint, input.size()), layer.filters.outputs());
    const auto rowStep = static_cast<std::ptrdiff_t>(input.step1());
    const std::ptrdiff_t depth = input.channels();
    const float* corner = input.ptr<float>() - footprint.padding * (rowStep + depth);
    inParallel(output.rows, [&](int y) {
      const Windows windows{.first = corner + rowStep * y * footprint.stride,
                            .count = output.cols,
                            .step = footprint.stride * depth,
                            .rows = footprint.side,
                            .rowStep = rowStep};
      applyFilters(layer.filters, windows, output.ptr<float>(y));
    });
    return output;
  }

  cv::Mat operator()(const Average& layer) const {
    const auto [side, stride, padding] = layer.footprint;
    const int depth = input.channels();
    cv::Mat output = workspace.take(sizeAfter(layer.footprint, input.size()), depth);
    for (int y = 0; y < output.rows; ++y) {
      for (int x = 0; x < output.cols; ++x) {
        const cv::Rect box =
            cv::Rect(x * stride - padding, y * stride - padding, side, side) & cv::Rect({}, input.size());
        const float share = 1 / static_cast<float>(box.area());
        auto* mean = output.ptr<float>(y, x);
        std::fill_n(mean, depth, 0.0F);
        for (int i = 0; i < box.area(); ++i) {
          const auto* pixel = input.ptr<float>(box.y + i / box.width, box.x + i % box.width);
          std::transform(pixel, pixel + depth, mean, mean,
                         [share](float value, float sum) { return sum + share * value; });
        }
      }
    }
    return output;
  }

  cv::Mat operator()(const Enlarge& layer) const {
    cv::Mat output = workspace.take(input.size() * layer.factor, input.channels());
    inParallel(output.rows, [&](int y) {
      const double source = std::max((y + 0.5) / layer.factor - 0.5, 0.0);
      const int above = cvFloor(source);
      enlargeRow({input.ptr<float>(above), static_cast<size_t>(input.cols) * input.channels()},
                 input.ptr<float>(std::min(above + 1, input.rows - 1)), static_cast<float>(source - above),
                 input.channels(), layer.factor, output.ptr<float>(y));
    });
    return output;
  }

  cv::Mat operator()(const Add& /*layer*/) const {
    cv::Mat output = overwritable();
    cv::add(input, second, output);
    return output;
  }

  cv::Mat operator()(const Divide& /*layer*/) const {
    cv::Mat output = overwritable();
    cv::divide(input, second, output);
    return output;
  }

  // The second input itself if only the workspace and this step still hold it.
  [[nodiscard]] cv::Mat overwritable() const {
    return second.u->refcount == 2 ? second : workspace.take(input.size(), input.channels());
  }
};

}  // namespace

cv::Mat forward(const Network& network, const cv::Mat& image, const std::stop_token& stop) {
  std::vector<int> usesLeft(network.layers.size() + 1);
  for (const Layer& layer : network.layers) {
    for (const int input : layer.inputs) {
      ++usesLeft[input];
    }
  }
  Workspace workspace;
  std::vector<cv::Mat> values{workspace.take(image.size(), image.channels())};
  image.copyTo(values.front());
  for (const Layer& layer : network.layers) {
    throwIfStopped(stop);
    std::array<cv::Mat, 2> inputs;
    for (size_t i = 0; i < layer.inputs.size(); ++i) {
      cv::Mat& value = values[layer.inputs[i]];
      inputs.at(i) = --usesLeft[layer.inputs[i]] == 0 ? std::exchange(value, {}) : value;
    }
    values.push_back(std::visit(Step{inputs[0], inputs[1], workspace}, layer.operation));
  }
  return values.back();
}

}  // namespace limn
