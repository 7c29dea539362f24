#include <QDir>
#include <opencv2/core.hpp>

#include "app/images/image_file.h"
#include "engine/diffusion/estimator.h"
#include "tests/support/command.h"
#include "tests/support/workspace.h"

namespace limn {
namespace {

using Derivatives = Workspace;

TEST_F(Derivatives, WritesThreeBandsForEachChannel) {
  cv::Mat colour;
  cv::merge(std::vector<cv::Mat>{pixels, 255 - pixels, pixels / 2}, colour);
  writePng(image, viewOf(colour, QImage::Format_RGB888));
  ASSERT_EQ(runLimn({"derivatives", image, "-o", path("f.tif"), "--model", "euclidean", "--c3", "2"}).code, 0);

  const MemorySource source(colour);
  const FlowSettings settings{.model = FlowModel::Euclidean, .c3 = 2};
  const auto expected = FieldEstimator(source, parametersFor(settings, measureNoise(source))).estimate(source.bounds());
  std::vector<cv::Mat> bands;
  cv::split(openImage(path("f.tif"))->slice()->read(source.bounds()), bands);
  ASSERT_EQ(bands.size(), 9);
  for (int band = 0; band < 9; ++band) {
    EXPECT_EQ(cv::norm(bands[band], expected[band / 3].planes().at(band % 3)), 0) << band;
  }
}

TEST_F(Derivatives, RefusesClearlyAndLeavesNothing) {
  for (const auto& [words, cause] : {std::pair(QStringList{"-o", path("f.tif"), "--step", "-1"}, "step"),
                                     {{"-o", path("f.tif"), "--model", "flat"}, "--model"},
                                     {{"-o", path("f.png")}, ".tif"},
                                     {{"-o", path("no/f.tif")}, "cannot write"}}) {
    const Outcome outcome = runLimn(QStringList{"derivatives", image} + words);
    EXPECT_GT(outcome.code, 0);
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
  }
  EXPECT_EQ(QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
            QStringList{"waves.png"});
}

}  // namespace
}  // namespace limn
