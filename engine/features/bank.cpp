#include "engine/features/bank.h"

#include <opencv2/core.hpp>
#include <sstream>

#include "engine/kernels/rows.h"

namespace limn {

LearnedBank::LearnedBank(Network network)
    : network_(std::move(network)),
      margin_(std::stoi(network_.metadata.at("margin"))),
      stride_(std::stoi(network_.metadata.at("stride"))) {
  std::istringstream names(network_.metadata.at("kinds"));
  for (std::string name; std::getline(names, name, ',');) {
    kinds_.push_back(name);
  }
}

std::vector<cv::Mat1w> LearnedBank::respond(const cv::Mat3f& image, const std::stop_token& stop) const {
  const cv::Size whole(roundUp(image.cols, stride_), roundUp(image.rows, stride_));
  const Shape padded{.size = whole + cv::Size(2 * margin_, 2 * margin_), .depth = image.channels()};
  const auto readMirrored = [&](int y, std::span<float> row) {
    cv::copyMakeBorder(image.row(cv::borderInterpolate(y - margin_, image.rows, cv::BORDER_REFLECT)),
                       cv::Mat(1, padded.size.width, image.type(), row.data()), 0, 0, margin_,
                       margin_ + whole.width - image.cols, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  };

  std::vector<cv::Mat1w> planes;
  std::generate_n(std::back_inserter(planes), kinds_.size(),
                  [&] { return cv::Mat1w(whole.height, roundUp(whole.width, kFilterBlock)); });
  const int block = network_.block;
  const auto spreadOverPlanes = [&](int y, std::span<const float> logits) {
    const std::ptrdiff_t blocks = whole.width / block;
    const std::ptrdiff_t depth = countOf(logits) / blocks;
    // Picking the channels first leaves out those that only fill the last filter block.
    std::vector<float> row(roundUp(whole.width, kFilterBlock));
    for (int line = 0; line < countOf(planes) * block; ++line) {
      for (int dx = 0; dx < block; ++dx) {
        for (std::ptrdiff_t x = 0; x < blocks; ++x) {
          row[x * block + dx] = logits[x * depth + line * block + dx];
        }
      }
      toProbabilities(row, planes[line / block][y * block + line % block]);
    }
  };
  forward(network_, padded, readMirrored, spreadOverPlanes, stop);
  for (cv::Mat1w& plane : planes) {
    plane = plane(cv::Rect({}, image.size()));
  }
  return planes;
}

}  // namespace limn
