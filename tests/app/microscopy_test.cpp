#include <QDataStream>
#include <opencv2/core.hpp>

#include "app/images/image_file.h"
#include "tests/support/command.h"
#include "tests/support/tiffs.h"
#include "tests/support/workspace.h"

namespace limn {
namespace {

using Slices = std::vector<std::vector<float>>;

class Microscopy : public Workspace {
 protected:
  // Each page is filled with one of the values.
  QString writeStack(const QString& name, const std::vector<int>& values, const TiffOptions& options) {
    std::vector<cv::Mat> pages;
    pages.reserve(values.size());
    for (const int value : values) {
      pages.emplace_back(cv::Mat1b(2, 4, static_cast<uchar>(value)));
    }
    writePages(path(name), pages, options);
    return path(name);
  }

  static Slices slicesIn(const QString& name) {
    const auto file = openImage(name);
    Slices slices;
    for (int index = 0; index < file->sliceCount(); ++index) {
      slices.emplace_back(file->slice(index)->read({0, 0, 1, 1}).reshape(1, 1));
    }
    return slices;
  }

  // Two depths of two channels, with a file for each channel.
  static TiffOptions channelsIn(const QString& first, const QString& second, const QString& uuid) {
    return {QString(R"(<OME UUID="%3"><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="2" SizeT="1">
        <TiffData IFD="0" FirstC="0" FirstZ="0"><UUID FileName="%1">urn:a</UUID></TiffData>
        <TiffData IFD="1" FirstC="0" FirstZ="1"><UUID FileName="%1">urn:a</UUID></TiffData>
        <TiffData IFD="0" FirstC="1" FirstZ="0"><UUID FileName="%2">urn:b</UUID></TiffData>
        <TiffData IFD="1" FirstC="1" FirstZ="1"><UUID FileName="%2">urn:b</UUID></TiffData>
        </Pixels></Image></OME>)")
                .arg(first, second, uuid)
                .toUtf8()};
  }

  void expectPixel(const TiffOptions& options, double width, double height, const std::string& unit) {
    const Calibration pixel = openImage(writeStack("a.tif", {1}, options))->pixelAt({});
    EXPECT_NEAR(pixel.width, width, 1e-9 * width);
    EXPECT_NEAR(pixel.height, height, 1e-9 * height);
    EXPECT_EQ(pixel.unit, unit);
  }
};

TEST_F(Microscopy, EachOmeSeriesKeepsItsScaleAndItsChannels) {
  const QString name = writeStack("a.tif", {1, 2, 3, 4, 5, 6}, {R"(<OME>
      <Image><Pixels DimensionOrder="XYCZT" SizeC="2" PhysicalSizeX="0.5" PhysicalSizeY="0.5">
        <TiffData IFD="0" PlaneCount="2"/></Pixels></Image>
      <Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" PhysicalSizeX="2" PhysicalSizeY="2">
        <TiffData IFD="2" PlaneCount="4"/></Pixels></Image></OME>)"});
  EXPECT_EQ(slicesIn(name), (Slices{{1, 2}, {3, 5}, {4, 6}}));
  EXPECT_EQ(openImage(name)->pixelAt({}, 0).width, 0.5);
  EXPECT_EQ(openImage(name)->pixelAt({}, 2).width, 2);
  EXPECT_EQ(openImage(name)->pixelAt({}, 1, Stacking()).width, 0.5);
}

TEST_F(Microscopy, ExportedMasksHaveAScaleOnlyIfTheirSeriesShareIt) {
  const QString marks = write("line.geojson", R"({"type": "LineString", "coordinates": [[0.5, 0.5], [3.5, 0.5]]})");
  for (const auto& [second, expected] : {std::pair("2", Calibration{2, 2, "µm"}), {"3", Calibration()}}) {
    const QString series = R"(<Pixels PhysicalSizeX="%1" PhysicalSizeY="%1"/>)";
    const QString name =
        writeStack("a.tif", {1, 2}, {("<OME>" + series.arg(2) + series.arg(second) + "</OME>").toUtf8()});
    const QString masks = path(QString("masks%1.tif").arg(second));
    ASSERT_EQ(runLimn({"propagate", name, "--marks", marks, "--no-proposals", "-o", masks}).code, 0);
    EXPECT_EQ(openImage(masks)->pixelAt({}), expected);
  }
}

TEST_F(Microscopy, OmeSeriesWithUnlikeChannelsAreShownPageByPage) {
  const QString name = writeStack("a.tif", {1, 2, 3, 4}, {R"(<OME>
      <Image><Pixels SizeC="2" PhysicalSizeX="3" PhysicalSizeY="3"/></Image>
      <Image><Pixels SizeZ="2"/></Image></OME>)"});
  EXPECT_EQ(slicesIn(name), (Slices{{1}, {2}, {3}, {4}}));
  EXPECT_EQ(openImage(name)->pixelAt({}, 1).width, 3);
  EXPECT_EQ(openImage(name)->pixelAt({}, 2), Calibration());
}

TEST_F(Microscopy, ASeriesOfAnotherSizeIsSaidNotToBeRead) {
  writePages(path("a.tif"), {cv::Mat1b(2, 2, 1), cv::Mat1b(3, 3, 2)}, {"<OME><Pixels/><Pixels/></OME>"});
  EXPECT_THAT([this] { std::ignore = openImage(path("a.tif"))->slice(1); }, failsWith("another size"));
}

TEST_F(Microscopy, OmeChannelsInFilesOfTheirOwnAreJoined) {
  const QString first = writeStack("a.tif", {1, 2}, channelsIn("a.tif", "b.tif", "urn:a"));
  EXPECT_EQ(slicesIn(first), (Slices{{1}, {2}}));
  const QString second = writeStack("b.tif", {11, 12}, channelsIn("a.tif", "b.tif", "urn:b"));
  EXPECT_EQ(slicesIn(first), (Slices{{1, 11}, {2, 12}}));
  EXPECT_EQ(slicesIn(second), slicesIn(first));
  EXPECT_THAT(openImage(first)->sideFiles, testing::ElementsAre(second));
  ASSERT_TRUE(QFile::rename(second, path("renamed.tif")));
  EXPECT_EQ(slicesIn(path("renamed.tif")), (Slices{{1, 11}, {2, 12}}));
}

TEST_F(Microscopy, OmeMetadataMayBeInACompanionFile) {
  write("all.companion.ome", channelsIn("a.tif", "b.tif", "urn:c").description);
  const TiffOptions pixelsOnly{R"(<OME><BinaryOnly MetadataFile="all.companion.ome"/></OME>)"};
  writeStack("b.tif", {11, 12}, pixelsOnly);
  EXPECT_EQ(slicesIn(writeStack("a.tif", {1, 2}, pixelsOnly)), (Slices{{1, 11}, {2, 12}}));
}

TEST_F(Microscopy, OmeMetadataReachesOnlyOmeFilesOfTheSameFolder) {
  ASSERT_TRUE(QDir(folder.path()).mkpath("in/below"));
  writeStack("in/plain.tif", {11, 12}, {});
  for (const char* name : {"b.tif", "in/below/b.tif"}) {
    writeStack(name, {11, 12}, channelsIn("a.tif", "b.tif", "urn:b"));
  }
  for (const QString& other : QStringList{"../b.tif", path("b.tif"), "below/b.tif", "plain.tif"}) {
    EXPECT_EQ(slicesIn(writeStack("in/a.tif", {1, 2}, channelsIn("a.tif", other, "urn:a"))), (Slices{{1}, {2}}));
  }
}

TEST_F(Microscopy, TheHeightIsConvertedToTheUnitOfTheWidth) {
  expectPixel({R"(<OME><Pixels PhysicalSizeX="0.5" PhysicalSizeY="250" PhysicalSizeYUnit="nm"/></OME>)"}, 0.5, 0.25,
              "µm");
  expectPixel({"ImageJ=1.53t\nunit=micron\nyunit=mm\n"}, 0.25, 500, "µm");
  expectPixel({"ImageJ=1.53t\nunit=micron\nyunit=sec\n"}, 1, 1, "px");
}

TEST_F(Microscopy, FeiGivesThePixelOfItsScanInMetres) {
  const QByteArray text = "[Scan]\r\nPixelWidth=2.5e-008\r\nPixelHeight=3e-008\r\n[IScan]\r\nPixelWidth=1\r\n";
  for (const int tag : {34680, 34682}) {
    expectPixel({.privateTexts = {{tag, text}}}, 25, 30, "nm");
  }
  expectPixel({.description = "ImageJ=1.53t\nunit=mm\n", .privateTexts = {{34682, text}}}, 0.25, 0.5, "mm");
}

TEST_F(Microscopy, ZeissGivesThePixelOfTheStoredImageNotOfItsScreen) {
  const auto zeiss = [](const QByteArray& named) {
    return TiffOptions{.privateTexts = {{34118, "0\r\n0\r\n0\r\n1.0e-009\r\n" + named}}};
  };
  const QByteArray onScreen = "AP_PIXEL_SIZE\r\nPixel Size = 5.0 nm\r\n";
  expectPixel(zeiss(onScreen + "AP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 2.615 \xB5m\r\n"), 2.615, 2.615, "µm");
  expectPixel(zeiss(onScreen + "DP_IMAGE_STORE\r\nStore resolution = 2048 * 1536\r\n"), 2.5, 2.5, "nm");
  expectPixel(zeiss(""), 256, 256, "nm");
}

TEST_F(Microscopy, PagesCutFromAnImageJStackKeepOnlyItsScale) {
  const TiffOptions stack{"ImageJ=1.53t\nimages=6\nchannels=2\nslices=3\nunit=micron\n"};
  expectPixel(stack, 0.25, 0.5, "µm");
  EXPECT_EQ(slicesIn(writeStack("a.tif", {1, 3}, stack)), (Slices{{1}, {3}}));
}

TEST_F(Microscopy, ImageJsLayoutForHugeStacksIsRefusedByName) {
  const QByteArray description("ImageJ=1.53t\nimages=3\n\0", 23);
  const int textAt = 8 + 2 + 6 * 12 + 4;
  QByteArray bytes("MM\0*\0\0\0\x08\0\x06", 10);
  QDataStream stream(&bytes, QIODevice::Append);
  for (const auto [tag, value] :
       {std::array{256, 2}, {257, 2}, {258, 8}, {270, textAt}, {273, textAt + 23}, {279, 4}}) {
    stream << static_cast<quint16>(tag) << static_cast<quint16>(tag == 270 ? 2 : 4) << (tag == 270 ? 23 : 1) << value;
  }
  stream << 0;
  EXPECT_THAT([&] { slicesIn(write("a.tif", bytes + description + QByteArray(12, 7))); }, failsWith("over 4 GB"));
  EXPECT_EQ(slicesIn(write("a.tif", bytes + description + QByteArray(4, 7))), (Slices{{7}}));
}

}  // namespace
}  // namespace limn
