#pragma once

#include "app/images/image_file.h"

class GDALDataset;

namespace limn {

// Of the stored pixels: from georeferencing, OME or ImageJ metadata, or else the print resolution.
[[nodiscard]] ImageScale scaleOf(GDALDataset& tiff);

}  // namespace limn
