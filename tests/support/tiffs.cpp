#include "tests/support/tiffs.h"

#include <opencv2/core.hpp>

#include "app/images/gdal.h"
#include "app/images/libtiff.h"

namespace limn {

void writePages(const QString& path, const std::vector<cv::Mat>& pages, const TiffOptions& options) {
  const LibTiff tiff(path, "w");
  if (!options.description.isEmpty()) {
    TIFFSetField(*tiff, TIFFTAG_IMAGEDESCRIPTION, options.description.constData());
  }
  for (const auto& [tag, text] : options.privateTexts) {
    static std::array<char, 8> name{"Private"};
    const TIFFFieldInfo field{
        static_cast<ttag_t>(tag), TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
    TIFFMergeFieldInfo(*tiff, &field, 1);
    TIFFSetField(*tiff, tag, text.constData());
  }
  for (const cv::Mat& page : pages) {
    std::map<int, int> tags = options.tags;
    tags.insert({{TIFFTAG_IMAGEWIDTH, page.cols},
                 {TIFFTAG_IMAGELENGTH, page.rows},
                 {TIFFTAG_BITSPERSAMPLE, 8 * page.elemSize1()},
                 {TIFFTAG_SAMPLESPERPIXEL, page.channels()},
                 {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                 {TIFFTAG_ROWSPERSTRIP, page.rows},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}});
    for (const auto& [tag, value] : tags) {
      TIFFSetField(*tiff, tag, value);
    }
    TIFFSetField(*tiff, TIFFTAG_XRESOLUTION, 4.0);
    TIFFSetField(*tiff, TIFFTAG_YRESOLUTION, 2.0);
    for (int y = 0; y < page.rows; ++y) {
      TIFFWriteScanline(*tiff, page.row(y).clone().data, y);
    }
    TIFFWriteDirectory(*tiff);
  }
}

void writeGeoTiff(const QString& path, const cv::Mat& pixels, cv::Size size, const std::string& system,
                  std::array<double, 6> geotransform) {
  const GdalScope scope;
  std::array<const char*, 2> options{"TILED=YES", nullptr};
  GDALDatasetUniquePtr tiff(GdalScope::driver("GTiff").Create(GdalScope::nameOf(path), size.width, size.height,
                                                              pixels.channels(), GDT_Byte,
                                                              const_cast<char**>(options.data())));
  const OGRSpatialReference parsed = systemNamed(system);
  tiff->SetSpatialRef(&parsed);
  tiff->SetGeoTransform(geotransform.data());
  cv::Mat strip;
  cv::copyMakeBorder(pixels, strip, 0, 0, 0, std::max(size.width - pixels.cols, 0), cv::BORDER_REFLECT);
  for (int top = 0; top < size.height; top += strip.rows, cv::flip(strip, strip, 0)) {
    const int rows = std::min(strip.rows, size.height - top);
    std::ignore =
        tiff->RasterIO(GF_Write, 0, top, size.width, rows, strip.data, size.width, rows, GDT_Byte, strip.channels(),
                       nullptr, strip.channels(), static_cast<GSpacing>(strip.step), 1, nullptr);
  }
  closeWritten(std::move(tiff));
}

bool opensWithGdal(const QString& name) {
  const GdalScope scope;
  return openWith({"GTiff"}, name.toUtf8(), GDAL_OF_RASTER) != nullptr;
}

}  // namespace limn
