#include "engine/features/bank.h"

#include <opencv2/core.hpp>
#include <sstream>

#include "engine/core/parallel.h"
#include "engine/kernels/rows.h"

namespace limn {

Bank::Bank(Network network)
    : network_(std::move(network)),
      margin_(std::stoi(network_.metadata.at("margin"))),
      stride_(std::stoi(network_.metadata.at("stride"))) {
  std::istringstream names(network_.metadata.at("kinds"));
  for (std::string name; std::getline(names, name, ',');) {
    kinds_.push_back(name);
  }
}

std::vector<cv::Mat1w> Bank::respond(const cv::Mat3f& image, const std::stop_token& stop) const {
  const cv::Size whole(roundUp(image.cols, stride_), roundUp(image.rows, stride_));
  cv::Mat padded;
  cv::copyMakeBorder(image, padded, margin_, margin_ + whole.height - image.rows, margin_,
                     margin_ + whole.width - image.cols, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  const cv::Mat logits = forward(network_, padded, stop);

  std::vector<cv::Mat1w> planes;
  std::generate_n(std::back_inserter(planes), kinds_.size(), [&] { return cv::Mat1w(whole); });
  const int block = network_.block;
  const int depth = logits.channels();
  inParallel(logits.rows, [&](int y) {
    std::vector<std::uint16_t> row(static_cast<size_t>(logits.cols) * depth);
    toProbabilities({logits.ptr<float>(y), row.size()}, row.data());
    for (int channel = 0; channel < countOf(planes) * square(block); ++channel) {
      std::uint16_t* target = planes[channel / square(block)][y * block + channel / block % block] + channel % block;
      for (std::ptrdiff_t x = 0; x < logits.cols; ++x) {
        target[x * block] = row[x * depth + channel];
      }
    }
  });
  for (cv::Mat1w& plane : planes) {
    plane = plane(cv::Rect({}, image.size()));
  }
  return planes;
}

}  // namespace limn
