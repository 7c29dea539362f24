#pragma once

#include <QString>
#include <memory>
#include <mutex>

#include "app/images/orientation.h"
#include "engine/measures/calibration.h"

namespace limn {

// Where an upright image lies on a map. Map points are always easting then northing, or longitude
// then latitude. Safe to use from several threads.
class Georeference {
 public:
  // `system` is WKT, or empty if the file names none.
  Georeference(const cv::Matx33d& toMap, std::string system, cv::Size image, QString systemFile = {});
  ~Georeference();

  [[nodiscard]] const cv::Matx33d& toMap() const { return toMap_; }
  // The same as GDAL's six numbers.
  [[nodiscard]] std::array<double, 6> geotransform() const;
  [[nodiscard]] const std::string& system() const { return system_; }
  [[nodiscard]] const QString& systemName() const { return systemName_; }
  // NAME.prj, if the system came from there.
  [[nodiscard]] const QString& systemFile() const { return systemFile_; }
  [[nodiscard]] bool isInDegrees() const { return isInDegrees_; }

  // A pixel on the ground there, in metres. A projection's own metres and north are used if they are within 1% of true.
  [[nodiscard]] Calibration pixelAt(Point inImage) const;

 private:
  class Ground;

  cv::Matx33d toMap_;
  std::string system_;
  QString systemFile_;
  QString systemName_;
  bool isInDegrees_ = false;
  Calibration onGrid_;
  std::unique_ptr<Ground> ground_;  // Null where the grid will do.
};

// From a TIFF's tags, a world file, NAME.aux.xml and NAME.prj. Null if there is none.
[[nodiscard]] std::shared_ptr<const Georeference> georeferenceOf(const QString& path, cv::Size upright,
                                                                 Orientation orientation);

// "EPSG::32633" or the like in an OGC URN if the system has such a code, or else the system itself.
[[nodiscard]] QString shortNameOf(const std::string& system);

// Moves the lines from one system into another. `from` is a code, a URN or WKT. Throws Error.
void reproject(const std::vector<Polyline*>& lines, const std::string& from, const std::string& to);

}  // namespace limn
