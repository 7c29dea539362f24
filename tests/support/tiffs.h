// Writing TIFFs as instruments and GIS programs do.
#pragma once

#include <QString>
#include <map>
#include <opencv2/core/mat.hpp>

namespace limn {

struct TiffOptions {
  QByteArray description{};
  std::map<int, int> tags{};
  std::map<int, QByteArray> privateTexts{};  // By tag, for the first page.
};

// The pages have samples of 8 or 16 bits.
void writePages(const QString& path, const std::vector<cv::Mat>& pages, const TiffOptions& options = {});

// Tiled, and filled with mirrored copies of `pixels`, which are bytes. `system` is such as "EPSG:32633".
void writeGeoTiff(const QString& path, const cv::Mat& pixels, cv::Size size, const std::string& system,
                  std::array<double, 6> geotransform);

// With the name as it is, and under no confinement.
[[nodiscard]] bool opensWithGdal(const QString& name);

}  // namespace limn
