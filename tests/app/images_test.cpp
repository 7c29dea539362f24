#include <QBuffer>
#include <opencv2/core.hpp>

#include "app/images/image_file.h"
#include "app/images/pyramid.h"
#include "tests/support/tiffs.h"
#include "tests/support/workspace.h"

namespace limn {
namespace {

constexpr int kPhotometric = 262;
constexpr int kOrientation = 274;
constexpr int kSampleFormat = 339;

class Images : public Workspace {
 protected:
  QString writeTiff(const cv::Mat1w& samples, const std::map<int, int>& tags, const QByteArray& description = {}) {
    writePages(path("a.tif"), {samples}, {description, tags});
    return path("a.tif");
  }

  static std::vector<float> valuesOf(const QString& name) {
    const auto source = openImage(name)->slice();
    return source->read(source->bounds()).reshape(1, 1);
  }

  const cv::Mat1w stored = (cv::Mat1w(2, 3) << 1, 2, 3, 4, 5, 60000);
};

TEST_F(Images, EveryTiffOrientationComesUpright) {
  const std::vector<std::vector<float>> upright{{1, 2, 3, 4, 5, 60000}, {3, 2, 1, 60000, 5, 4}, {60000, 5, 4, 3, 2, 1},
                                                {4, 5, 60000, 1, 2, 3}, {1, 4, 2, 5, 3, 60000}, {4, 1, 5, 2, 60000, 3},
                                                {60000, 3, 5, 2, 4, 1}, {3, 60000, 2, 5, 1, 4}};
  for (int tag = 1; tag <= 8; ++tag) {
    const QString name = writeTiff(stored, {{kOrientation, tag}});
    EXPECT_EQ(valuesOf(name), upright[tag - 1]) << tag;
    EXPECT_EQ(openImage(name)->slice()->read({1, 0, 1, 1}).at<float>(0), upright[tag - 1][1]) << tag;
  }
}

TEST_F(Images, MinIsWhiteKeepsItsDepth) {
  EXPECT_THAT(valuesOf(writeTiff(stored, {{kPhotometric, 0}})),
              testing::ElementsAre(65534, 65533, 65532, 65531, 65530, 5535));
}

TEST_F(Images, SixteenBitPngKeepsItsDepthUnderAnyName) {
  writePng(path("deep.jpg"), viewOf(stored, QImage::Format_Grayscale16));
  EXPECT_THAT(valuesOf(path("deep.jpg")), testing::ElementsAre(1, 2, 3, 4, 5, 60000));
}

TEST_F(Images, BlackOnATransparentGroundStaysVisible) {
  QImage drawing(2, 1, QImage::Format_ARGB32);
  drawing.fill(Qt::transparent);
  drawing.setPixelColor(0, 0, Qt::black);
  writePng(path("clear.png"), drawing);
  EXPECT_THAT(valuesOf(path("clear.png")), testing::ElementsAre(0, 128));
}

TEST_F(Images, CalibrationComesFromImageJOrOmeAndPrintResolutionIsKeptApart) {
  const auto scaleWith = [this](const char* description) { return openImage(writeTiff(stored, {}, description)); };
  EXPECT_EQ(scaleWith("ImageJ=1.53t\nunit=micron\n")->acquisition.pixel, (Calibration{0.25, 0.5, "µm"}));
  EXPECT_EQ(
      scaleWith(R"(<o:OME xmlns:o="x"><o:Image><o:Pixels PhysicalSizeX="0.1" PhysicalSizeY="0.2"/></o:Image></o:OME>)")
          ->acquisition.pixel,
      (Calibration{0.1, 0.2, "µm"}));
  EXPECT_EQ(scaleWith("a scan")->acquisition.pixel, std::nullopt);
  EXPECT_EQ(scaleWith("a scan")->printed, (Calibration{6.35, 12.7, "mm"}));
}

TEST_F(Images, SignedBytesKeepTheirSign) {
  writePages(path("a.tif"), {cv::Mat1b(cv::Matx<uchar, 1, 3>(255, 128, 127))}, {.tags = {{kSampleFormat, 2}}});
  EXPECT_THAT(valuesOf(path("a.tif")), testing::ElementsAre(-1, -128, 127));
}

TEST_F(Images, PagesMakeSlicesAndChannelsAsTheMetadataOrTheUserSays) {
  const auto secondSlice = [this](const char* description, std::optional<Stacking> chosen = {}) {
    std::vector<cv::Mat> pages{cv::Mat1b(1, 1, uchar{0})};
    for (int page = 1; page < 6; ++page) {
      pages.emplace_back(cv::Mat1b(1, 1, page));
    }
    pages.emplace_back(cv::Mat1b(2, 2, 99));  // A thumbnail or a label.
    writePages(path("a.tif"), pages, {description});
    return std::vector<float>(openImage(path("a.tif"))->slice(1, chosen)->read({0, 0, 1, 1}).reshape(1, 1));
  };
  EXPECT_THAT(secondSlice(""), testing::ElementsAre(1));
  EXPECT_THAT(secondSlice("ImageJ=1.53t\nimages=6\nchannels=2\nslices=3\n"), testing::ElementsAre(2, 3));
  EXPECT_THAT(secondSlice(R"(<OME><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="3" SizeT="1"/></OME>)"),
              testing::ElementsAre(1, 4));
  EXPECT_THAT(secondSlice("ImageJ=1.53t\nchannels=2\n", Stacking{.channels = 3}), testing::ElementsAre(3, 4, 5));
  write("cut.tif", contentsOf(path("a.tif")).left(contentsOf(path("a.tif")).size() / 2));
  EXPECT_THAT([this] { std::ignore = openImage(path("cut.tif")); }, failsWith("truncated"));
}

TEST_F(Images, EveryExifOrientationIsKnownAsItWasApplied) {
  QImage corner(32, 16, QImage::Format_Grayscale8);
  corner.fill(0);
  viewOf(corner, CV_8UC1)({0, 0, 8, 8}) = 255;
  QBuffer jpeg;
  ASSERT_TRUE(corner.save(&jpeg, "jpeg"));
  for (int tag = 1; tag <= 8; ++tag) {
    const QByteArray exif = QByteArray::fromHex(
        "ffe100224578696600004d4d002a00000008000101120003000000010"
        "00" +
        QByteArray::number(tag) + "000000000000");
    const auto file = openImage(write("a.jpg", QByteArray(jpeg.data()).insert(2, exif)));
    EXPECT_EQ(file->orientation, Orientation::ofTag(tag)) << tag;
    const cv::Point upright = pixelAt(mapped(Point(4, 4), file->orientation.toStored(file->size).inv()));
    EXPECT_GT(file->slice()->read({upright, cv::Size(1, 1)}).at<float>(0), 200) << tag;
  }
}

TEST(Pyramid, ACoarsePixelIsTheMeanOfThoseUnderItThatHaveData) {
  cv::Mat1f ramp(600, 1100);
  ramp.forEach(
      [](float& value, const int* at) { value = at[0] % 7 == 0 && at[1] % 7 == 0 ? NAN : static_cast<float>(at[1]); });
  Pyramid pyramid(std::make_shared<MemorySource>(ramp));
  const QImage top = pyramid.draw({.level = Pyramid::topLevel(ramp.size())}, {});
  ASSERT_EQ(top.size(), QSize(275, 150));
  for (int x = 5; x < 270; ++x) {
    EXPECT_NEAR(top.pixelColor(x, 70).red(), 255.0 * x / 274, 1.5);
  }
}

TEST_F(Images, BadFilesAreRefusedByCause) {
  QBuffer jpeg;
  ASSERT_TRUE(viewOf(pixels, QImage::Format_Grayscale8).save(&jpeg, "jpeg"));
  const auto opening = [](const QString& name) { return [name] { valuesOf(name); }; };
  EXPECT_THAT(opening(path("absent.png")), failsWith("absent.png: there is no such file"));
  EXPECT_THAT(opening(folder.path()), failsWith("not a file"));
  EXPECT_THAT(opening(write("empty.png", "")), failsWith("empty"));
  EXPECT_THAT(opening(write("text.png", "Notes on the second sample.")), failsWith("not an image"));
  EXPECT_THAT(opening(write("cut.png", contentsOf(image).left(9000))), failsWith("truncated"));
  EXPECT_THAT(opening(write("cut.jpg", jpeg.data().left(jpeg.size() / 2))), failsWith("truncated"));
  EXPECT_THAT(opening(write("huge.pgm", "P5 30000 30000 255 ")), failsWith("over the limit"));
}

}  // namespace
}  // namespace limn
