// What ImageJ and microscopes write into a TIFF.
#pragma once

#include <QString>
#include <optional>

#include "app/images/stacking.h"
#include "engine/measures/calibration.h"

namespace limn {

// From one pixel, depth or time to the next.
struct Interval {
  double size = 0;  // Zero if it is unknown.
  QString unit{};
};

struct Acquisition {
  std::optional<Calibration> pixel{};
  Stacking stacking{};
  int depths = 1;
  int times = 1;
  bool isTimeFirst = false;  // From slice to slice the time changes before the depth does.
  int claimedPages = 0;
  Interval spacing{};
  Interval frameInterval{};

  // A slice's depth and time.
  [[nodiscard]] std::pair<int, int> placeOf(int slice) const {
    return times == 1    ? std::pair(slice, 0)
           : isTimeFirst ? std::pair(slice / times, slice % times)
                         : std::pair(slice % depths, slice / depths);
  }
  [[nodiscard]] int sliceAt(int depth, int time) const {
    return isTimeFirst ? depth * times + time : time * depths + depth;
  }
};

// From ImageJ's description, if it is one. `resolution` is the pixel's size from the TIFF's own tags, to
// which ImageJ adds only the unit. If the file has not as many `pages` as it says, only the scale holds.
[[nodiscard]] Acquisition imageJAcquisition(const QString& description, cv::Size2d resolution, int pages);

// From the text that an electron microscope of FEI (now Thermo Fisher) or of Zeiss keeps in a tag of its own.
[[nodiscard]] std::optional<Calibration> feiPixelIn(const QString& text);
[[nodiscard]] std::optional<Calibration> zeissPixelIn(const QString& text, int imageWidth);

// The length of an axis, within bounds.
[[nodiscard]] int countIn(QStringView text);

// In the unit of the width. Empty unless both are real sizes, in units that can be compared.
[[nodiscard]] std::optional<Calibration> calibrationOf(const Interval& width, const Interval& height);
[[nodiscard]] std::optional<Calibration> calibrationOf(cv::Size2d size, const QString& unit);

// The description that makes ImageJ read a file as that many slices in that unit. If they are all of
// `source`'s, they are spaced as its are.
[[nodiscard]] QByteArray imageJDescription(int slices, const Calibration& pixel, const Acquisition& source);

// ImageJ holds what is not ASCII as \uXXXX.
[[nodiscard]] QString javaEscaped(const QString& text);
[[nodiscard]] QString javaUnescaped(const QString& text);

}  // namespace limn
