#include <opencv2/core.hpp>

#include "app/images/image_file.h"
#include "tests/support/command.h"
#include "tests/support/tiffs.h"
#include "tests/support/workspace.h"

namespace limn {
namespace {

constexpr int kGdalMetadata = 42112;

class SideFilesOfAnImage : public Workspace {
 protected:
  SideFilesOfAnImage() { writePages(other, {cv::Mat1b(16, 16, 200)}); }

  static QByteArray overviewItem(const QString& name) {
    return R"(<GDALMetadata><Item name="OVERVIEW_FILE" domain="OVERVIEWS">)" + name.toUtf8() + "</Item></GDALMetadata>";
  }

  // What the overview at that factor shows, or -1 if there is none.
  float overviewWith(const TiffOptions& options, int factor = 2) {
    writePages(path("a.tif"), {cv::Mat1b(16 * factor, 16 * factor, 99)}, options);
    const auto source = openImage(path("a.tif"))->slice();
    EXPECT_EQ(source->read({0, 0, 1, 1}).at<float>(0), 99);
    const cv::Mat overview = source->readOverview(source->bounds(), factor);
    return overview.empty() ? -1 : overview.at<float>(0);
  }

  // A grid of them, in the NAME.aux.xml of the workspace's image.
  void writeControlPoints(int side, const std::function<Point(Point)>& onMap) {
    QString points;
    for (int i = 0; i < side * side; ++i) {
      const Point point(i % side * 100, (i - i % side) * 100.0 / side);
      points += QString(R"(<GCP Pixel="%1" Line="%2" X="%3" Y="%4"/>)")
                    .arg(point.x)
                    .arg(point.y)
                    .arg(onMap(point).x, 0, 'f')
                    .arg(onMap(point).y, 0, 'f');
    }
    write("waves.png.aux.xml",
          R"(<PAMDataset><GCPList Projection="EPSG:32633">)" + points.toUtf8() + "</GCPList></PAMDataset>");
  }

  static Point curved(Point at) { return {500000 + 2 * at.x + 0.002 * at.y * at.y, 6000000 - 2 * at.y}; }

  QString other = path("other.tif");
};

TEST_F(SideFilesOfAnImage, ItsOwnOverviewsAreRead) {
  ASSERT_TRUE(QFile::copy(other, path("a.tif.OVR")));
  EXPECT_EQ(overviewWith({}), 200);
}

TEST_F(SideFilesOfAnImage, OverviewsThatMetadataNamesAreNot) {
  for (const QString& name :
       QStringList{other, ":::BASE:::other.tif", "GTIFF_DIR:1:" + other, "/vsisubfile/0," + other}) {
    EXPECT_EQ(overviewWith({.privateTexts = {{kGdalMetadata, overviewItem(name)}}}), -1) << qPrintable(name);
  }
  write("a.tif.aux.xml", R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">)" + other.toUtf8() +
                             "</MDI></Metadata></PAMDataset>");
  EXPECT_EQ(overviewWith({}), -1);
}

TEST_F(SideFilesOfAnImage, ASideFileCannotNameAnotherFileEither) {
  writePages(path("a.tif.ovr"), {cv::Mat1b(32, 32, 99)}, {.privateTexts = {{kGdalMetadata, overviewItem(other)}}});
  EXPECT_EQ(overviewWith({}, 4), -1);
  write("a.tif.ovr", R"(<VRTDataset rasterXSize="16" rasterYSize="16"><VRTRasterBand dataType="Byte" band="1">
      <SimpleSource><SourceFilename>)" +
                         other.toUtf8() + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
  EXPECT_EQ(overviewWith({}), -1);
}

TEST_F(SideFilesOfAnImage, GdalHasNoVirtualFileSystems) {
  EXPECT_TRUE(opensWithGdal(other));
  EXPECT_FALSE(opensWithGdal("/vsisubfile/0," + other));
}

TEST_F(SideFilesOfAnImage, ACoordinateSystemCannotNameAFile) {
  write("waves.pgw", "2\n0\n0\n-2\n500001\n5999999\n");
  write("waves.prj", "+init=" + write("systems", "<1> +proj=utm +zone=33 +datum=WGS84 <>\n").toUtf8() + ":1");
  EXPECT_EQ(openImage(image)->map->system(), "");
}

TEST_F(SideFilesOfAnImage, TheyAreFoundInAnyLetterCase) {
  for (const auto& [world, system] : {std::pair("waves.PGW", "waves.PRJ"), {"WAVES.Wld", "waves.Prj"}}) {
    const QStringList written{write(world, "2\n0\n0\n-2\n500001\n5999999\n"), write(system, "EPSG:32633")};
    const auto file = openImage(image);
    ASSERT_NE(file->map, nullptr);
    EXPECT_EQ(file->map->onMap(Point(1, 1)), Point(500002, 5999998));
    EXPECT_EQ(file->map->systemName(), "WGS 84 / UTM zone 33N");
    EXPECT_THAT(file->sideFiles, testing::UnorderedElementsAreArray(written));
    EXPECT_TRUE(QFile::remove(written[0]) && QFile::remove(written[1]));
  }
}

TEST_F(SideFilesOfAnImage, ThoseOfAnImageWhoseNameDiffersOnlyInCaseAreLeftToIt) {
  ASSERT_TRUE(QFile::copy(image, path("WAVES.png")));
  write("WAVES.pgw", "2\n0\n0\n-2\n500001\n5999999\n");
  EXPECT_EQ(openImage(image)->map, nullptr);
}

TEST_F(SideFilesOfAnImage, FewControlPointsGiveAnAffineMap) {
  writeControlPoints(2, [](Point at) { return Point(500000 + 2 * at.x + at.y, 6000000 - 2 * at.y); });
  const auto map = openImage(image)->map;
  ASSERT_NE(map, nullptr);
  EXPECT_THAT(map->geotransform(), testing::Pointwise(testing::DoubleNear(1e-6), {500000, 2, 1, 6000000, 0, -2}));
  EXPECT_EQ(map->systemName(), "WGS 84 / UTM zone 33N");
  EXPECT_TRUE(map->bending().empty());
}

TEST_F(SideFilesOfAnImage, ManyControlPointsBendTheMapAndGoIntoExportedMasks) {
  writeControlPoints(4, curved);
  const Point point(250, 50);
  const QString marks =
      write("line.geojson", R"({"type": "LineString", "coordinates": [[500100, 5999900], [500300, 5999900]]})");
  for (const char* name : {"mask.tif", "mask.png"}) {
    ASSERT_EQ(runLimn({"propagate", image, "--marks", marks, "--no-proposals", "-o", path(name)}).code, 0);
    const auto mask = openImage(path(name));
    ASSERT_NE(mask->map, nullptr);
    EXPECT_LT(cv::norm(mask->map->onMap(point) - curved(point)), 1e-3);
    EXPECT_LT(cv::norm(mask->map->inImage(curved(point)) - point), 1e-3);
    EXPECT_NEAR(mask->pixelAt({0, 200}).height, std::hypot(2, 0.8), 0.01);
    EXPECT_EQ(cv::countNonZero(mask->slice()->read({50, 49, 95, 2})), 95);
  }
}

}  // namespace
}  // namespace limn
