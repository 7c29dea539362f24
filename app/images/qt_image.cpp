#include "app/images/qt_image.h"

#include <QImageReader>
#include <QPainter>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "app/formats/files.h"
#include "app/images/image_file.h"

namespace limn {
namespace {

// Decoders report a truncated JPEG only by logging. This collects what they log on one thread.
class DecoderLog {
 public:
  DecoderLog() {
    installOnce();
    listener = this;
  }
  ~DecoderLog() { listener = nullptr; }
  DecoderLog(const DecoderLog&) = delete;
  DecoderLog& operator=(const DecoderLog&) = delete;

  [[nodiscard]] bool sawTruncation() const { return text_.contains("premature end", Qt::CaseInsensitive); }

 private:
  // Returns the handler that it replaced. A thread that logs meanwhile waits here until that is known.
  static QtMessageHandler installOnce() {
    static const QtMessageHandler kPrevious = qInstallMessageHandler(handle);
    return kPrevious;
  }

  static void handle(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (listener != nullptr) {
      listener->text_ += message;
    } else {
      installOnce()(type, context, message);
    }
  }

  static inline thread_local DecoderLog* listener = nullptr;
  QString text_;
};

cv::Mat pixelsOf(QImage image) {
  const bool deep = image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
  if (image.hasAlphaChannel()) {
    // Grey, so that both black and white drawings on a clear ground keep their edges.
    image.convertTo(deep ? QImage::Format_RGBA64_Premultiplied : QImage::Format_ARGB32_Premultiplied);
    QPainter painter(&image);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.fillRect(image.rect(), QColor(128, 128, 128));
  }
  if (image.format() == QImage::Format_Grayscale8 || image.format() == QImage::Format_Grayscale16) {
    return viewOf(image, deep ? CV_16UC1 : CV_8UC1).clone();
  }
  const bool grey = image.allGray();
  image.convertTo(deep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888);
  cv::Mat pixels;
  cv::cvtColor(viewOf(image, deep ? CV_16UC4 : CV_8UC4), pixels, grey ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2RGB);
  return pixels;
}

// On a map, what is transparent was not surveyed.
cv::Mat1b transparentIn(const QImage& image) {
  QImage alpha = image.convertToFormat(QImage::Format_Alpha8);
  return viewOf(alpha, CV_8UC1) < 255;
}

class DecodedImage final : public TileSource {
 public:
  DecodedImage(QImage image, bool isMap)
      : noData_(isMap && image.hasAlphaChannel() ? transparentIn(image) : cv::Mat1b()),
        pixels_(pixelsOf(std::move(image))) {}

  [[nodiscard]] cv::Size size() const override { return pixels_.size(); }
  [[nodiscard]] int channels() const override { return pixels_.channels(); }
  [[nodiscard]] cv::Mat read(const cv::Rect& window) const override {
    cv::Mat floats = pixels_.read(window);
    if (!noData_.empty()) {
      markNoData(floats, noData_(window));
    }
    return floats;
  }

 private:
  cv::Mat1b noData_;
  MemorySource pixels_;
};

// Where a file has no resolution, Qt supplies its own default.
std::optional<Calibration> printedScaleOf(const QImage& image) {
  if (image.dotsPerMeterX() == QImage(1, 1, QImage::Format_Mono).dotsPerMeterX()) {
    return std::nullopt;
  }
  return calibrationOf({1000.0 / image.dotsPerMeterX(), 1000.0 / image.dotsPerMeterY()}, "mm");
}

// Qt mirrors first, and then turns clockwise.
Orientation orientationOf(QImageIOHandler::Transformations steps) {
  const bool mirrors = steps.testFlag(QImageIOHandler::TransformationMirror);
  const bool flips = steps.testFlag(QImageIOHandler::TransformationFlip);
  return steps.testFlag(QImageIOHandler::TransformationRotate90) ? Orientation{true, !flips, mirrors}
                                                                 : Orientation{false, mirrors, flips};
}

}  // namespace

std::shared_ptr<const ImageFile> decodeWithQt(QFile& file) {
  static std::once_flag limitRaised;
  std::call_once(limitRaised, [] { QImageReader::setAllocationLimit(8 * kMostDecodedMegapixels); });
  const DecoderLog log;
  QImageReader reader(&file);
  reader.setAutoTransform(true);
  if (!reader.canRead()) {
    throw FileError(
        file.fileName(),
        FileError::tr("this is not an image in a supported format (PNG, JPEG, TIFF, BMP, WebP, GIF or PNM)"));
  }
  refuseIfTooLarge(file.fileName(), {reader.size().width(), reader.size().height()}, 3, kMostDecodedMegapixels);
  const Orientation orientation = orientationOf(reader.transformation());
  QImage image = reader.read();
  if (image.isNull() || log.sawTruncation()) {
    throw damagedImage(file.fileName(), image.isNull() ? reader.errorString() : FileError::tr("it ends early"));
  }
  const cv::Size size(image.width(), image.height());
  ImageFacts facts{.path = file.fileName(),
                   .size = size,
                   .orientation = orientation,
                   .printed = printedScaleOf(image),
                   .map = georeferenceOf(file.fileName(), size, orientation)};
  auto pixels = std::make_shared<DecodedImage>(std::move(image), facts.map != nullptr);
  return std::make_shared<ImageFile>(std::move(facts), std::move(pixels));
}

cv::Mat viewOf(QImage& image, int type) {
  return {image.height(), image.width(), type, image.bits(), static_cast<size_t>(image.bytesPerLine())};
}

QImage viewOf(const cv::Mat& pixels, QImage::Format format) {
  return {static_cast<const uchar*>(pixels.data), pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step),
          format};
}

}  // namespace limn
