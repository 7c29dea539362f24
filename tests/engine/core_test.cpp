#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "engine/core/plane.h"
#include "engine/core/tiling.h"

namespace limn {
namespace {

using testing::ElementsAre;

Polyline randomLine(cv::RNG& random) {
  Polyline line{{random.uniform(0.0, 100.0), 50}};
  for (int i = random.uniform(1, 30); i > 0; --i) {
    line.push_back(line.back() + Point(random.gaussian(8), random.gaussian(8)));
  }
  return line;
}

TEST(Geometry, ClippingKeepsEachStretchInside) {
  const Polyline line{{-5, 2}, {5, 2}, {5, 20}, {8, 20}, {8, 4}};
  EXPECT_THAT(clipped(line, {0, 0, 10, 10}), ElementsAre(Polyline{{0, 2}, {5, 2}, {5, 10}}, Polyline{{8, 10}, {8, 4}}));
  EXPECT_THAT(clipped({{20, 20}}, {0, 0, 10, 10}), testing::IsEmpty());
}

TEST(Geometry, SimplifyingStaysWithinTheTolerance) {
  cv::RNG random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Polyline line = resampled(randomLine(random), 1);
    const Polyline simple = simplified(line, 0.3);
    EXPECT_EQ(simple.back(), line.back());
    EXPECT_LE(simple.size(), line.size());
    for (const Point point : line) {
      ASSERT_LE(distanceTo(simple, point), 0.3);
    }
  }
}

TEST(Geometry, PixelsFormAThinConnectedPath) {
  cv::RNG random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const Polyline line{{random.uniform(0.0, 90.0), random.uniform(0.0, 90.0)},
                        {random.uniform(0.0, 90.0), random.uniform(0.0, 90.0)}};
    const std::vector<cv::Point> path = pixelsUnder(resampled(line, 0.4), {90, 90});
    for (size_t i = 2; i < path.size(); ++i) {
      ASSERT_LT(cv::norm(path[i] - path[i - 1]), 1.5);
      ASSERT_GT(cv::norm(path[i] - path[i - 2]), 1.5);
      ASSERT_LT(distanceTo(line, centreOf(path[i])), 0.71);
    }
  }
}

TEST(Tiles, CoresCoverEachPixelOnceAndSamplesLieInside) {
  cv::RNG random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const cv::Size size(random.uniform(1, 900), random.uniform(1, 900));
    cv::Mat1b covered(size, 0);
    const Tiling tiling(size, {.whole = 256, .tile = 128, .block = 256});
    for (int tile = 0; tile < tiling.count(); ++tile) {
      covered(tiling.coreOf(tile)) += 1;
      EXPECT_EQ(tiling.blockOf(tile).core & tiling.coreOf(tile), tiling.coreOf(tile));
    }
    EXPECT_EQ(cv::countNonZero(covered != 1), 0);
    for (const cv::Rect& window : sampleWindows(size, 256)) {
      EXPECT_EQ(window & cv::Rect({}, size), window);
    }
  }
}

TEST(Plane, NoDataTakesItsSurroundingsValue) {
  cv::Mat plane(37, 21, CV_32FC2, cv::Scalar(5, -2));
  plane(cv::Rect(3, 4, 15, 30)).setTo(NAN);
  EXPECT_EQ(cv::countNonZero(fillNoData(plane)), 15 * 30);
  EXPECT_LT(cv::norm(plane - cv::Scalar(5, -2), cv::NORM_INF), 1e-5);
}

}  // namespace
}  // namespace limn
