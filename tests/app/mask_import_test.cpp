#include <QBuffer>
#include <opencv2/imgproc.hpp>

#include "app/exchange/readers.h"
#include "tests/support/import_fixture.h"

namespace limn {
namespace {

using testing::_;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;
using testing::UnorderedElementsAre;

const cv::Scalar kRed(255, 0, 0);
const cv::Scalar kOrange(255, 140, 0);
const cv::Scalar kBlue(0, 0, 255);
const cv::Scalar kWhite = cv::Scalar::all(255);

QByteArray encoded(const cv::Mat& pixels, const char* format = "png", int quality = -1) {
  const std::map<int, QImage::Format> formats{{CV_8UC1, QImage::Format_Grayscale8},
                                              {CV_16UC1, QImage::Format_Grayscale16},
                                              {CV_8UC3, QImage::Format_RGB888},
                                              {CV_8UC4, QImage::Format_RGBA8888}};
  QBuffer buffer;
  EXPECT_TRUE(viewOf(pixels, formats.at(pixels.type())).save(&buffer, format, quality));
  return buffer.data();
}

class MaskImport : public ImportFixture {
 protected:
  [[nodiscard]] std::vector<Curve> curvesOf(const cv::Mat& mask, const char* format = "png", int quality = -1) const {
    return curvesIn(QString("mask.") + format, encoded(mask, format, quality));
  }
};

TEST_F(MaskImport, ALineSurvivesLossyCompression) {
  for (const int width : {1, 2, 5}) {
    cv::Mat1b mask(kSize, 0);
    cv::line(mask, {14, 30}, {254, 130}, 255, width);
    for (const auto& [format, quality] :
         {std::pair("jpg", 10), {"jpg", 50}, {"jpg", 75}, {"jpg", 100}, {"webp", 10}, {"webp", 80}}) {
      for (const cv::Mat1b& some : {mask, cv::Mat1b(~mask)}) {
        EXPECT_THAT(curvesOf(some, format, quality), ElementsAre(measures(kDefaultLabel, 260)))
            << width << " px, " << format << quality;
      }
    }
  }
}

TEST_F(MaskImport, SoftLinesKeepTheirColoursAndCross) {
  for (const cv::Scalar& ground : {cv::Scalar(), kWhite}) {
    cv::Mat mask(kSize, CV_8UC3, ground);
    cv::line(mask, {20, 20}, {180, 140}, kRed, 3, cv::LINE_AA);
    cv::line(mask, {20, 140}, {260, 40}, kBlue, 3, cv::LINE_AA);
    cv::line(mask, {20, 190}, {120, 190}, kOrange, 3, cv::LINE_AA);
    EXPECT_THAT(curvesOf(mask),
                UnorderedElementsAre(measures("#ff0000", 200), measures("#0000ff", 260), measures("#ff8c00", 100)));
    const Imported lossy = imported("mask.jpg", encoded(mask, "jpg", 75));
    EXPECT_THAT(lossy.annotation.curves, UnorderedElementsAre(measures(_, 200), measures(_, 260), measures(_, 100)));
    EXPECT_THAT(lossy.annotation.setup.classes, SizeIs(3));
  }
}

TEST_F(MaskImport, AnyInkShowsOnAClearGround) {
  cv::Mat1b alpha(kSize, 0);
  cv::line(alpha, {14, 30}, {254, 130}, 255, 2, cv::LINE_AA);
  for (const double ink : {0, 128, 255}) {
    for (const double opacity : {1.0, 0.3}) {
      const cv::Mat1b grey(kSize, ink);
      cv::Mat mask;
      cv::merge(std::vector<cv::Mat>{grey, grey, grey, alpha * opacity}, mask);
      for (const char* format : {"png", "tif", "webp"}) {
        EXPECT_THAT(curvesOf(mask, format), ElementsAre(measures(kDefaultLabel, 260))) << ink << format << opacity;
      }
    }
  }
  cv::Mat two(kSize, CV_8UC4, cv::Scalar());
  cv::line(two, {20, 20}, {120, 20}, {0, 0, 0, 255});
  cv::line(two, {20, 40}, {220, 40}, {255, 0, 0, 255});
  for (const char* format : {"png", "tif"}) {
    EXPECT_THAT(curvesOf(two, format), UnorderedElementsAre(measures("#000000", 100), measures("#ff0000", 200)));
  }
}

TEST_F(MaskImport, NumberedLinesStayApartAndWhole) {
  cv::Mat1w grid(kSize, 0);
  for (int k = 0; k < 20; ++k) {
    cv::line(grid, {15 + 10 * k, 8}, {15 + 10 * k, 212}, 2 * k + 1);
    cv::line(grid, {8, 15 + 10 * k}, {212, 15 + 10 * k}, 2 * k + 2);
  }
  EXPECT_THAT(curvesOf(grid), testing::AllOf(SizeIs(40), Each(measures(kDefaultLabel, 204))));
  cv::Mat1w endToEnd(kSize, 0);
  for (int k = 0; k < 700; ++k) {
    endToEnd(cv::Rect(5 + k % 10 * 29, 4 + k / 10 * 3, 29, 1)) = k + 1;
  }
  EXPECT_THAT(curvesOf(endToEnd), testing::AllOf(SizeIs(700), Each(measures(kDefaultLabel, 28))));
}

TEST_F(MaskImport, FilledRegionsKeepTheirClasses) {
  cv::Mat1b mask(kSize, 0);
  mask(cv::Rect(10, 10, 280, 160)) = 1;  // More than the ground.
  cv::circle(mask, {100, 90}, 40, 2, cv::FILLED);
  cv::line(mask, {20, 200}, {220, 200}, 3, 3);
  EXPECT_THAT(curvesOf(mask), UnorderedElementsAre(measures("1", 880), measures("2", 80 * CV_PI), measures("3", 200)));
  const Annotation lossy = imported("mask.jpg", encoded(80 * mask, "jpg", 60)).annotation;
  EXPECT_THAT(lossy.curves, UnorderedElementsAre(measures(_, 880), measures(_, 80 * CV_PI), measures(_, 200)));
  EXPECT_THAT(lossy.setup.classes, SizeIs(3));
}

TEST_F(MaskImport, NumberedRegionsAreOneClassWithEachBorderOnce) {
  cv::Mat1b cells(kSize, 0);
  for (int k = 0; k < 10; ++k) {
    cells.colRange(30 * k, 30 * k + 30) = k + 1;
  }
  EXPECT_THAT(curvesOf(cells), testing::AllOf(SizeIs(9), Each(measures(kDefaultLabel, 220))));
  EXPECT_EQ(cv::countNonZero(edgePixelsOf(MemorySource(cells)).row(100)), 9);
}

TEST_F(MaskImport, AStacksClassesHoldOnPagesThatHaveOnlyOne) {
  cv::Mat1b first(kSize, 0);
  cv::line(first, {10, 10}, {110, 10}, 1);
  writePages(path("stack.tif"), {pixels, pixels});
  writePages(path("masks.tif"), {first, 2 * first});
  EXPECT_THAT(importMarks(path("masks.tif"), *openImage(path("stack.tif"))).annotation.curves,
              UnorderedElementsAre(measures("1", 100), measures("2", 100)));
}

TEST_F(MaskImport, APictureIsRefused) {
  EXPECT_THAT(reading("a.png", encoded(pixels)), failsWith("a picture, not a mask"));
  EXPECT_THAT(reading("a.jpg", encoded(pixels, "jpg", 75)), failsWith("a picture, not a mask"));
}

TEST_F(MaskImport, CvatsBrushGivesStrokesAndOutlines) {
  const auto cvat = [](const QByteArray& masks) {
    return R"(<annotations><image name="waves.png" width="300" height="220">)" + masks + "</image></annotations>";
  };
  const std::vector<Curve> curves =
      curvesIn("a.xml", cvat(R"(<mask label="crack" rle="101, 101, 101" left="10" top="20" width="101" height="3"/>
                                <mask label="hole" rle="0, 1600" left="50" top="60" width="40" height="40"/>)"));
  EXPECT_THAT(curves, UnorderedElementsAre(measures("crack", 100), measures("hole", 160)));
  EXPECT_EQ(coverage(curves, {{11, 21.5}, {110, 21.5}}, 0.05), 1);
  EXPECT_EQ(coverage(curves, {{90, 65}, {90, 95}}, 0.05), 1);
  EXPECT_THAT(reading("a.xml", cvat(R"(<mask rle="0, 999999999" left="0" top="0" width="9" height="9"/>)")),
              failsWith("runs do not fit"));
  EXPECT_THAT(reading("a.xml", cvat(R"(<mask rle="1" left="0" top="0" width="99999" height="99999"/>)")),
              failsWith("does not fit the image"));
}

TEST_F(MaskImport, BrushMasksHaveALimitTogether) {
  BrushMasks masks({20'000, 30'000});
  masks.admit({20'000, 30'000});
  EXPECT_THAT([&masks] { masks.admit({20'000, 30'000}); }, failsWith("limit of 1000 megapixels"));
}

TEST_F(MaskImport, LabelmesBrushIsPlacedByItsBox) {
  const auto labelme = [](const QByteArray& png) {
    return R"({"shapes":[{"label":"root","shape_type":"mask","points":[[10.7,20.2],[110.7,22.2]],"mask":")" +
           png.toBase64() + R"("}]})";
  };
  cv::Mat1b box(3, 101, uchar{0});
  box.row(1) = 1;
  EXPECT_THAT(curvesIn("a.json", labelme(encoded(box))), ElementsAre(measures("root", 100)));
  EXPECT_EQ(coverage(curvesIn("a.json", labelme(encoded(box))), {{11, 21.5}, {110, 21.5}}, 0.05), 1);
  EXPECT_THAT(reading("a.json", labelme("text")), failsWith("no whole PNG"));
}

}  // namespace
}  // namespace limn
