#include "app/images/picture.h"

#include <opencv2/imgproc.hpp>

#include "app/images/qt_image.h"
#include "engine/core/numbers.h"
#include "engine/core/plane.h"
#include "engine/core/stop.h"
#include "engine/core/tiles.h"
#include "engine/features/exposure.h"
#include "engine/pipeline/pipeline.h"

namespace limn {
namespace {

constexpr int kPixelsAtOnce = 1 << 20;
constexpr int kSmallestSide = 256;

}  // namespace

Picture pictureOf(const TileSource& image, const std::stop_token& stop) {
  const Exposure exposure(image, sampleWindows(image.size(), Pipeline::kTileSide));
  QImage level(image.size().width, image.size().height, QImage::Format_RGB32);
  const int rows = divideUp(kPixelsAtOnce, level.width());
  for (int y = 0; y < level.height(); y += rows) {
    throwIfStopped(stop);
    const cv::Rect strip = cv::Rect(0, y, level.width(), rows) & image.bounds();
    cv::Mat pixels = image.read(strip);
    const cv::Mat1b noData = fillNoData(pixels);
    cv::Mat3b bytes;
    exposure.toRgb(pixels).convertTo(bytes, CV_8U, 255);
    if (!noData.empty()) {
      bytes.setTo(0, noData);
    }
    cv::cvtColor(bytes, viewOf(level, CV_8UC4)(strip), cv::COLOR_RGB2BGRA);
  }
  Picture picture;
  while (std::max(level.width(), level.height()) > kSmallestSide) {
    QImage smaller = viewOf(halved(viewOf(level, CV_8UC4)), QImage::Format_RGB32).copy();
    picture.levels.push_back(std::exchange(level, std::move(smaller)));
  }
  picture.levels.push_back(std::move(level));
  return picture;
}

}  // namespace limn
