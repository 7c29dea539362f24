// Noise as cameras and JPEG leave it. It is here because the engine has no codec.
#include "engine/diffusion/noise.h"

#include <QBuffer>
#include <opencv2/imgproc.hpp>

#include "engine/diffusion/estimator.h"
#include "tests/support/workspace.h"

namespace limn {
namespace {

constexpr double kNoise = 15;

cv::Mat withNoise(const cv::Mat& clean) {
  cv::Mat noise(clean.size(), CV_32FC(clean.channels()));
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(kNoise));
  cv::Mat noisy;
  cv::add(clean, noise, noisy, cv::noArray(), CV_8U);
  return noisy;
}

cv::Mat throughJpeg(const cv::Mat& pixels, int quality) {
  const QImage::Format format = pixels.channels() == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888;
  QBuffer buffer;
  EXPECT_TRUE(viewOf(pixels, format).save(&buffer, "jpeg", quality));
  QImage decoded = QImage::fromData(buffer.data(), "jpeg").convertToFormat(format);
  return viewOf(decoded, pixels.type()).clone();
}

class CameraNoise : public testing::Test {
 protected:
  CameraNoise() {
    Drawing drawing({256, 192});
    for (const Polyline& course : wavesAcross({256, 192})) {
      drawing.line(course, -50);
    }
    drawing.pixels().convertTo(clean, CV_8U);
  }

  // That of the first channel's slope across.
  [[nodiscard]] double errorOf(const cv::Mat& noisy, const std::vector<ChannelNoise>& noise) const {
    const MemorySource image(noisy);
    const cv::Mat1f dx = FieldEstimator(image, parametersFor({}, noise)).estimate(image.bounds()).front().dx;
    return cv::norm(dx, differencesOf(cv::Mat1f(clean)).dx);
  }

  // The error, over what it is if only white noise is looked for.
  [[nodiscard]] double gainOn(const cv::Mat& noisy) const {
    const std::vector<ChannelNoise> measured = measureNoise(MemorySource(noisy));
    std::vector<ChannelNoise> white = measured;
    for (ChannelNoise& channel : white) {
      channel.correlated = 0;
    }
    return errorOf(noisy, measured) / errorOf(noisy, white);
  }

  cv::Mat1b clean;
};

TEST_F(CameraNoise, WhatWasAddedBeforeCompressionIsFoundAtAnyQuality) {
  for (const int quality : {95, 75, 50, 30}) {
    const cv::Mat noisy = throughJpeg(withNoise(clean), quality);
    EXPECT_NEAR(measureNoise(MemorySource(noisy)).front().level(), kNoise, 0.2 * kNoise) << quality;
    EXPECT_LE(gainOn(noisy), quality > 50 ? 1 : 0.6) << quality;
  }
}

TEST_F(CameraNoise, ABurntOutSkyDoesNotHideIt) {
  cv::Mat noisy = withNoise(clean);
  noisy.rowRange(0, 60) = 255;
  EXPECT_NEAR(measureNoise(MemorySource(throughJpeg(noisy, 50))).front().level(), kNoise, 0.2 * kNoise);
}

TEST_F(CameraNoise, ItIsRemovedAfterChromaSubsamplingAndDemosaicing) {
  cv::Mat colour;
  cv::cvtColor(clean, colour, cv::COLOR_GRAY2RGB);
  EXPECT_LT(gainOn(throughJpeg(withNoise(colour), 50)), 0.8);
  cv::cvtColor(withNoise(clean), colour, cv::COLOR_BayerBG2RGB);
  EXPECT_LT(gainOn(colour), 0.8);
  EXPECT_LT(gainOn(throughJpeg(colour, 85)), 0.9);
}

TEST_F(CameraNoise, TextureUnderWhiteNoiseIsNotTakenForIt) {
  cv::Mat1f texture(clean.size());
  cv::RNG(2).fill(texture, cv::RNG::NORMAL, 128, 60);
  cv::GaussianBlur(texture, texture, {}, 0.8);
  EXPECT_NEAR(measureNoise(MemorySource(withNoise(texture))).front().level(), kNoise, 0.1 * kNoise);
}

TEST_F(CameraNoise, ACleanJpegHasNextToNone) {
  for (const int quality : {95, 75, 30}) {
    EXPECT_LT(measureNoise(MemorySource(throughJpeg(clean, quality))).front().level(), 1) << quality;
  }
}

}  // namespace
}  // namespace limn
