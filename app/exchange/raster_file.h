#pragma once

#include "app/exchange/writers.h"

namespace limn {

// Writes a plane of 8, 16 or 32 bits for each of the job's slices, as PNG or TIFF by the name, with
// the image's pixel size and georeferencing.
void writeRaster(Export& job, const std::function<cv::Mat(int slice)>& planeOf);

}  // namespace limn
