#include <QBuffer>
#include <opencv2/core.hpp>

#include "app/images/image_file.h"
#include "tests/support/workspace.h"

// Last, because its integer types clash with OpenCV's.
#include <tiffio.h>

namespace limn {
namespace {

class Images : public Workspace {
 protected:
  QString writeTiff(const cv::Mat1w& samples, const std::map<int, int>& tags) {
    TIFF* tiff = TIFFOpen(qPrintable(path("a.tif")), "w");
    std::map<int, int> all = tags;
    all.insert({{TIFFTAG_IMAGEWIDTH, samples.cols},
                {TIFFTAG_IMAGELENGTH, samples.rows},
                {TIFFTAG_BITSPERSAMPLE, 16},
                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}});
    for (const auto& [tag, value] : all) {
      TIFFSetField(tiff, tag, value);
    }
    TIFFWriteEncodedStrip(tiff, 0, samples.data, static_cast<tmsize_t>(2 * samples.total()));
    TIFFClose(tiff);
    return path("a.tif");
  }

  static std::vector<float> valuesOf(const QString& name) {
    const auto source = openImage(name);
    return source->read(source->bounds()).reshape(1, 1);
  }

  const cv::Mat1w stored = (cv::Mat1w(2, 3) << 1, 2, 3, 4, 5, 60000);
};

TEST_F(Images, EveryTiffOrientationComesUpright) {
  const std::vector<std::vector<float>> upright{{1, 2, 3, 4, 5, 60000}, {3, 2, 1, 60000, 5, 4}, {60000, 5, 4, 3, 2, 1},
                                                {4, 5, 60000, 1, 2, 3}, {1, 4, 2, 5, 3, 60000}, {4, 1, 5, 2, 60000, 3},
                                                {60000, 3, 5, 2, 4, 1}, {3, 60000, 2, 5, 1, 4}};
  for (int tag = 1; tag <= 8; ++tag) {
    const QString name = writeTiff(stored, {{TIFFTAG_ORIENTATION, tag}});
    EXPECT_EQ(valuesOf(name), upright[tag - 1]) << tag;
    EXPECT_EQ(openImage(name)->read({1, 0, 1, 1}).at<float>(0), upright[tag - 1][1]) << tag;
  }
}

TEST_F(Images, MinIsWhiteKeepsItsDepth) {
  EXPECT_THAT(valuesOf(writeTiff(stored, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}})),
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
  const auto scaleWith = [this](const char* description) {
    TIFF* tiff = TIFFOpen(qPrintable(writeTiff(stored, {{TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH}})), "r+");
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 4.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
    TIFFRewriteDirectory(tiff);
    TIFFClose(tiff);
    return openImage(path("a.tif"))->scale();
  };
  EXPECT_EQ(scaleWith("ImageJ=1.53t\nunit=micron\n").measured, (Calibration{0.25, 0.5, "µm"}));
  EXPECT_EQ(
      scaleWith(R"(<o:OME xmlns:o="x"><o:Image><o:Pixels PhysicalSizeX="0.1" PhysicalSizeY="0.2"/></o:Image></o:OME>)")
          .measured,
      (Calibration{0.1, 0.2, "µm"}));
  EXPECT_EQ(scaleWith("a scan").measured, std::nullopt);
  EXPECT_EQ(scaleWith("a scan").printed, (Calibration{6.35, 12.7, "mm"}));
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
