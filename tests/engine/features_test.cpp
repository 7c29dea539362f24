#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "engine/core/error.h"
#include "engine/kernels/rows.h"
#include "engine/pipeline/model.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

cv::Mat randomImage(cv::Size size, int channels) {
  cv::Mat image(size, CV_32FC(channels));
  cv::RNG(channels).fill(image.reshape(1), cv::RNG::NORMAL, 0, 1);
  return image;
}

double largestDifference(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_INF); }

cv::Mat convolvedPlainly(const cv::Mat& image, const Convolve& layer, cv::Size size) {
  const auto [side, stride, padding] = layer.footprint;
  cv::Mat padded;
  cv::copyMakeBorder(image, padded, padding, padding, padding, padding, cv::BORDER_CONSTANT);
  cv::Mat1f rows;
  for (int i = 0; i < size.area(); ++i) {
    const cv::Mat taps =
        padded(cv::Rect(i % size.width * stride, i / size.width * stride, side, side)).clone().reshape(1, 1);
    rows.push_back(cv::Mat(cv::max(taps * layer.filters.weights + layer.filters.bias, 0)));
  }
  return rows.reshape(layer.filters.outputs(), size.height);
}

TEST(Network, ConvolvesLikeAMatrixProduct) {
  for (const auto& [footprint, outputs] :
       {std::pair<Footprint, int>{{3, 1, 1}, 48}, {{4, 2, 1}, 32}, {{6, 2, 0}, 80}}) {
    Convolve layer{footprint, Filters(square(footprint.side) * 3, outputs)};
    layer.filters.weights = randomImage(layer.filters.weights.size(), 1);
    layer.filters.bias = randomImage(layer.filters.bias.size(), 1);
    layer.filters.rectified = true;
    const cv::Mat image = randomImage({14, 10}, 3);
    onEveryInstructionSet([&] {
      const cv::Mat output = forward({.layers = {{layer, {0}}}, .metadata = {}}, image);
      EXPECT_LT(largestDifference(output, convolvedPlainly(image, layer, output.size())), 1e-4);
    });
  }
}

TEST(Network, PoolsEnlargesAndAddsLikeOpenCv) {
  const cv::Mat image = randomImage({12, 8}, 16);
  cv::Mat expected;
  cv::resize(image, expected, {3, 2}, 0, 0, cv::INTER_AREA);
  cv::resize(expected, expected, image.size(), 0, 0, cv::INTER_LINEAR);
  const Network network{.layers = {{Average{{4, 4, 0}}, {0}}, {Enlarge{4}, {1}}, {Add{}, {2, 0}}, {Add{}, {3, 2}}},
                        .metadata = {}};
  onEveryInstructionSet([&] { EXPECT_LT(largestDifference(forward(network, image), 2 * expected + image), 1e-5); });
}

TEST(Network, RefusesWhatIsNoOnnxFile) { EXPECT_THROW(std::ignore = readOnnx("not a network"), Error); }

TEST(Kernels, FindTheBestOfEachGroup) {
  const cv::Mat1f scores = randomImage({5 * kFilterBlock, 1}, 1);
  onEveryInstructionSet([&] {
    const GroupWinners winners = bestOfEachGroup({scores[0], scores.total()});
    for (int i = 0; i < scores.cols; ++i) {
      EXPECT_LE(scores(i), winners.scores[i % kFilterBlock]);
      EXPECT_EQ(scores(winners.indices[i % kFilterBlock]), winners.scores[i % kFilterBlock]);
    }
  });
}

TEST(Bank, TellsDarkLinesFromBrightOnesOnEveryInstructionSet) {
  const Drawing drawing =
      Drawing({90, 70}).line({{0, 20.5}, {90, 20.5}}, -60).line({{0, 50.5}, {90, 50.5}}, 60).noise(3);
  cv::Mat3f rgb;
  cv::cvtColor(cv::Mat(drawing.pixels() / 255), rgb, cv::COLOR_GRAY2RGB);
  const Bank& bank = *testModel()->bank;
  ASSERT_THAT(bank.kinds(), testing::ElementsAre("object", "step", "wall", "dark-line", "bright-line"));
  const std::vector<cv::Mat1w> first = bank.respond(rgb);
  EXPECT_GT(first[3](20, 45), 0.8 * kCertain);
  EXPECT_LT(first[3](50, 45), 0.1 * kCertain);
  EXPECT_GT(first[4](50, 45), 0.8 * kCertain);
  onEveryInstructionSet([&] { EXPECT_LE(largestDifference(bank.respond(rgb)[3], first[3]), 4); });
}

TEST(Exposure, IgnoresAHotPixel) {
  cv::Mat1f ramp(100, 100);
  ramp.forEach([](float& value, const int* at) { value = static_cast<float>(1000 + at[1]); });
  ramp(5, 5) = 65535;
  const MemorySource image(ramp);
  const cv::Mat3f rgb = Exposure(image, std::vector{image.bounds()}).toRgb(ramp);
  EXPECT_NEAR(rgb(50, 0)[1], 0, 0.01);
  EXPECT_NEAR(rgb(50, 99)[1], 1, 0.01);
}

}  // namespace
}  // namespace limn
