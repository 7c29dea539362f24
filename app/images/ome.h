// OME-TIFF, whose XML says which page of which file holds each channel, depth and time of each series.
#pragma once

#include <QStringList>

#include "app/images/microscopy.h"
#include "app/images/tiff_directory.h"

namespace limn {

struct OmeStack {
  std::vector<TiffPlace> pages;  // In the order that `acquisition.stacking` describes.
  Acquisition acquisition;
  QStringList companions;  // The other files that were read.
};

// The slices of which the file holds a page, one series after another. A channel that is in another
// OME-TIFF of the same folder joins them. If the XML does not make slices of all the file's pages,
// each page is one. Empty if the description is not OME's. `bands` is the number of channels in a page.
[[nodiscard]] std::optional<OmeStack> omeStackOf(const QString& path, const TiffDirectory& directory, int bands);

}  // namespace limn
