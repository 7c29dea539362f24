#include "app/images/tiff_image.h"

#include <mutex>
#include <opencv2/core.hpp>

#include "app/formats/files.h"
#include "app/images/gdal.h"
#include "app/images/tiff_scale.h"

// Last, because its integer types clash with OpenCV's.
#include <tiffio.h>

namespace limn {
namespace {

// The upright image is the stored one, first transposed and then mirrored.
struct Orientation {
  bool transposed = false;
  bool mirroredAcross = false;
  bool mirroredDown = false;
};

// GDAL does not report it.
Orientation orientationOf(const QString& path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpenExt(QFile::encodeName(path), "rO", options.get()),
                                                         TIFFClose);
  std::uint16_t tag = ORIENTATION_TOPLEFT;
  if (tiff) {
    TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &tag);
  }
  const int corner = (tag - 1) % 4;
  return {.transposed = tag >= ORIENTATION_LEFTTOP,
          .mirroredAcross = corner == 1 || corner == 2,
          .mirroredDown = corner >= 2};
}

class TiffSource final : public ImageFile {
 public:
  explicit TiffSource(const QString& path)
      : path_(path), dataset_(GDALDataset::Open(GdalScope::nameOf(path), GDAL_OF_RASTER | GDAL_OF_READONLY)) {
    if (!dataset_ || dataset_->GetRasterCount() == 0) {
      throw damaged();
    }
    orientation_ = orientationOf(path);
    for (GDALRasterBand* band : dataset_->GetBands()) {
      if (band->GetColorInterpretation() != GCI_AlphaBand || bands_.empty()) {
        bands_.push_back(band->GetBand());
      }
    }
    GDALRasterBand& first = *dataset_->GetRasterBand(1);
    if (dataset_->GetMetadataItem("MINISWHITE", "IMAGE_STRUCTURE") != nullptr) {
      const char* bits = first.GetMetadataItem("NBITS", "IMAGE_STRUCTURE");
      const GDALDataType type = first.GetRasterDataType();
      white_ = GDALDataTypeIsFloating(type) != 0
                   ? 1
                   : std::exp2(bits != nullptr ? std::stoi(bits) : GDALGetDataTypeSizeBits(type)) - 1;
    } else if (const GDALColorTable* table = first.GetColorTable()) {
      for (int i = 0; i < table->GetColorEntryCount(); ++i) {
        const GDALColorEntry& entry = *table->GetColorEntry(i);
        palette_.emplace_back(entry.c1, entry.c2, entry.c3);
      }
      bands_.resize(1);
    }
    refuseIfTooLarge(path, size(), channels());
  }

  [[nodiscard]] cv::Size size() const override {
    const cv::Size stored(dataset_->GetRasterXSize(), dataset_->GetRasterYSize());
    return orientation_.transposed ? cv::Size(stored.height, stored.width) : stored;
  }

  [[nodiscard]] int channels() const override { return palette_.empty() ? static_cast<int>(bands_.size()) : 3; }

  [[nodiscard]] cv::Mat read(const cv::Rect& window) const override {
    cv::Rect box = window;
    box.x = orientation_.mirroredAcross ? size().width - window.br().x : window.x;
    box.y = orientation_.mirroredDown ? size().height - window.br().y : window.y;
    cv::Mat pixels = readStored(orientation_.transposed ? cv::Rect(box.y, box.x, box.height, box.width) : box);
    if (orientation_.transposed) {
      // cv::transpose takes at most eight floats a pixel.
      std::vector<cv::Mat> planes;
      cv::split(pixels, planes);
      std::ranges::transform(planes, planes.begin(), [](const cv::Mat& plane) { return cv::Mat(plane.t()); });
      cv::merge(planes, pixels);
    }
    if (orientation_.mirroredAcross) {
      cv::flip(pixels, pixels, 1);
    }
    if (orientation_.mirroredDown) {
      cv::flip(pixels, pixels, 0);
    }
    return pixels;
  }

  [[nodiscard]] ImageScale scale() const override {
    const std::scoped_lock lock(mutex_);
    const GdalScope scope;
    ImageScale upright = scaleOf(*dataset_);
    for (std::optional<Calibration>* pixel : {&upright.measured, &upright.printed}) {
      if (*pixel && orientation_.transposed) {
        std::swap((*pixel)->width, (*pixel)->height);
      }
    }
    return upright;
  }

 private:
  [[nodiscard]] FileError damaged() const {
    return {path_, FileError::tr("the image is damaged or truncated (%1)").arg(GdalScope::lastError())};
  }

  [[nodiscard]] cv::Mat readStored(const cv::Rect& box) const {
    const std::scoped_lock lock(mutex_);
    const GdalScope scope;
    std::vector<int> bands = bands_;
    cv::Mat pixels(box.size(), CV_32FC(static_cast<int>(bands.size())));
    if (dataset_->RasterIO(GF_Read, box.x, box.y, box.width, box.height, pixels.data, box.width, box.height,
                           GDT_Float32, pixels.channels(), bands.data(), static_cast<GSpacing>(pixels.elemSize()), 0,
                           sizeof(float), nullptr) != CE_None) {
      throw damaged();
    }
    if (white_ > 0) {
      pixels.convertTo(pixels, CV_32F, -1, white_);
    } else if (!palette_.empty()) {
      cv::Mat3f colours(box.size());
      std::transform(pixels.begin<float>(), pixels.end<float>(), colours.begin(), [this](float index) {
        return palette_[std::min(static_cast<size_t>(index), palette_.size() - 1)];
      });
      pixels = colours;
    }
    if (const cv::Mat1b missing = missingIn(box); !missing.empty()) {
      pixels.setTo(std::numeric_limits<float>::quiet_NaN(), missing);
    }
    return pixels;
  }

  // Where every band has no data: in a colour image, one band alone may well hold the no-data value.
  [[nodiscard]] cv::Mat1b missingIn(const cv::Rect& box) const {
    cv::Mat1b missing;
    for (const int index : bands_) {
      GDALRasterBand& band = *dataset_->GetRasterBand(index);
      if (band.GetMaskFlags() == GMF_ALL_VALID) {
        return {};
      }
      cv::Mat1b valid(box.size());
      if (band.GetMaskBand()->RasterIO(GF_Read, box.x, box.y, box.width, box.height, valid.data, box.width, box.height,
                                       GDT_Byte, 0, 0, nullptr) != CE_None) {
        throw damaged();
      }
      missing = missing.empty() ? cv::Mat(valid == 0) : missing & (valid == 0);
    }
    return missing;
  }

  QString path_;
  mutable std::mutex mutex_;  // A dataset serves one thread at a time.
  GDALDatasetUniquePtr dataset_;
  Orientation orientation_;
  std::vector<int> bands_;
  std::vector<cv::Vec3f> palette_;
  double white_ = 0;  // Set if zero is white.
};

}  // namespace

bool isTiff(const QString& path) {
  const GdalScope scope;
  return GDALIdentifyDriver(GdalScope::nameOf(path), nullptr) != nullptr;
}

std::shared_ptr<const ImageFile> openTiff(const QString& path) {
  const GdalScope scope;
  return std::make_shared<TiffSource>(path);
}

}  // namespace limn
