#include "app/images/tiff_directory.h"

#include <QFile>

#include "app/formats/files.h"
#include "app/images/image_file.h"
#include "app/images/libtiff.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

template <typename T>
T tagOf(const LibTiff& tiff, int tag) {
  T value = 0;
  TIFFGetFieldDefaulted(*tiff, tag, &value);
  return value;
}

auto shapeOf(const LibTiff& tiff) {
  return std::tuple(tagOf<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH), tagOf<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                    tagOf<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL),
                    tagOf<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE,
                    tagOf<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

}  // namespace

TiffDirectory directoryOf(const QString& path) {
  const LibTiff tiff(path, "rO");
  if (*tiff == nullptr) {
    throw damagedImage(path, tiff.lastError());
  }
  TiffDirectory directory{.orientation = Orientation::ofTag(tagOf<std::uint16_t>(tiff, TIFFTAG_ORIENTATION)),
                          .pages = {}};
  for (const auto first = shapeOf(tiff);;) {
    if (shapeOf(tiff) == first) {
      directory.pages.push_back(TIFFCurrentDirOffset(*tiff));
    }
    if (countOf(directory.pages) > kMostPages) {
      throw FileError(path, FileError::tr("it has more pages than the limit of %1").arg(kMostPages));
    }
    if (TIFFLastDirectory(*tiff) != 0) {
      return directory;
    }
    if (TIFFReadDirectory(*tiff) == 0) {
      throw damagedImage(path, FileError::tr("the page after %1 is missing").arg(directory.pages.size()));
    }
  }
}

}  // namespace limn
