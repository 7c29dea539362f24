// What ImageJ and OME write into a TIFF's description.
#pragma once

#include <QString>
#include <optional>

#include "app/images/stacking.h"
#include "engine/measures/calibration.h"

namespace limn {

// From one depth or time to the next.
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

// `resolution` is the pixel's size from the TIFF's own tags, to which ImageJ adds only the unit.
// `bands` is the number of channels within each page.
[[nodiscard]] Acquisition acquisitionIn(const QString& description, cv::Size2d resolution, int bands);

// Empty unless it is a real size in a real unit.
[[nodiscard]] std::optional<Calibration> calibrationOf(cv::Size2d size, QString unit);

// The description that makes ImageJ read a file as that many slices in that unit. If they are all of
// `source`'s, they are spaced as its are.
[[nodiscard]] QByteArray imageJDescription(int slices, const Calibration& pixel, const Acquisition& source);

// ImageJ holds what is not ASCII as \uXXXX.
[[nodiscard]] QString javaEscaped(const QString& text);
[[nodiscard]] QString javaUnescaped(const QString& text);

}  // namespace limn
