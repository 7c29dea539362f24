#include "engine/graph/masks.h"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "engine/measures/topology.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

std::vector<Curve> curvesAlong(const std::vector<Polyline>& lines) {
  std::vector<Curve> curves;
  std::ranges::transform(lines, std::back_inserter(curves), [](const Polyline& line) { return Curve{.points = line}; });
  return curves;
}

TEST(Masks, AWideLineHoldsJustThePixelsWithinHalfItsWidth) {
  const Polyline bend{{5.2, 6.1}, {40.7, 12.3}, {12.4, 33.9}};
  cv::Mat1b mask(40, 50, uchar{0});
  drawLine(mask, bend, 7, 1);
  for (int i = 0; i < 40 * 50; ++i) {
    if (const double distance = distanceTo(bend, centreOf({i % 50, i / 50})); std::abs(distance - 3.5) > 0.01) {
      EXPECT_EQ(mask(i), distance < 3.5 ? 1 : 0) << i;
    }
  }
}

TEST(Masks, CentreLinesFollowThinAndThickStrokes) {
  for (const int width : {1, 4, 9}) {
    cv::Mat1b mask(160, 200, uchar{0});
    for (const Polyline& line : {wave(10, 190, 25), circle({100, 105}, 40)}) {
      drawLine(mask, line, width, 255);
    }
    EXPECT_FALSE(isFilled(mask));
    const std::vector<Curve> curves = curvesAlong(centreLinesOf(mask));
    EXPECT_GT(coverage(curves, wave(15, 185, 25), 1.2), 0.97) << width;
    EXPECT_GT(coverage(curves, circle({100, 105}, 40), 1.2), 0.97) << width;
    EXPECT_NEAR(totalLength(curves), lengthOf(wave(10, 190, 25)) + 80 * CV_PI, 25) << width;
  }
}

TEST(Masks, FilledShapesGiveTheirBorders) {
  cv::Mat1f labels(60, 80, 0.0F);
  labels(cv::Rect(20, 10, 16, 14)) = 7;
  EXPECT_TRUE(isFilled(labels > 0));
  EXPECT_EQ(coverage(curvesAlong(bordersIn(labels)), {{23, 10}, {33, 10}}, 0.05), 1);
}

TEST(Masks, TheBorderClosesRegionsWhereCurvesReachIt) {
  const std::vector<Polyline> lines{{{30.5, 1.2}, {30.5, 59}}, circle({60, 30}, 10)};
  const cv::Mat1i labels = regionMaskOf(curvesAlong(lines), {80, 60});
  EXPECT_THAT((std::set{labels(5, 5), labels(5, 40), labels(30, 60), labels(20, 30)}),
              testing::ElementsAre(0, 1, 2, 3));
  std::vector<double> areas;
  std::ranges::transform(partitionBy(std::array{lines.data(), &lines[1]}, {80, 60}), std::back_inserter(areas),
                         &Region::area);
  EXPECT_THAT(areas, testing::UnorderedElementsAre(testing::DoubleNear(30.5 * 60, 0.1), testing::DoubleNear(314.1, 0.2),
                                                   testing::DoubleNear(49.5 * 60 - 314.1, 0.2)));
}

}  // namespace

}  // namespace limn
