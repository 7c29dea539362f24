#include "app/images/georeference.h"

#include <QDir>
#include <QFileInfo>

#include "app/formats/files.h"
#include "app/images/gdal.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr double kMostDistortion = 0.01;

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

// From the steps that a pixel makes across and down, with y north.
Calibration calibrationOf(Point across, Point down, std::string unit) {
  return {.width = cv::norm(across),
          .height = cv::norm(down),
          .unit = std::move(unit),
          .across = limn::unit({across.x, -across.y}),
          .down = limn::unit({down.x, -down.y})};
}

}  // namespace

class Georeference::Ground {
 public:
  explicit Ground(const OGRSpatialReference& system) {
    angles_.CopyGeogCSFrom(&system);
    angles_.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    toAngles_.reset(OGRCreateCoordinateTransformation(&system, &angles_));
  }

  // From a pixel's corner and its neighbours across and down, on the map.
  std::optional<Calibration> pixelOf(std::array<Point, 3> corners) {
    const std::scoped_lock lock(mutex_);
    const GdalScope scope;
    for (Point& corner : corners) {
      if (!toAngles_ || toAngles_->Transform(1, &corner.x, &corner.y) == 0) {
        return std::nullopt;
      }
      corner *= angles_.GetAngularUnits();
    }
    const double latitude = corners[0].y;
    const double eccentricity = angles_.GetSquaredEccentricity();
    const double squeeze = 1 - eccentricity * square(std::sin(latitude));
    const double radius = angles_.GetSemiMajor() / std::sqrt(squeeze);
    const auto metres = [&](Point step) {
      return Point(std::remainder(step.x, 2 * CV_PI) * radius * std::cos(latitude),
                   step.y * radius * (1 - eccentricity) / squeeze);
    };
    return calibrationOf(metres(corners[1] - corners[0]), metres(corners[2] - corners[0]), "m");
  }

 private:
  std::mutex mutex_;
  OGRSpatialReference angles_;
  Transformation toAngles_;
};

Georeference::Georeference(const cv::Matx33d& toMap, std::string system, cv::Size image, QString systemFile)
    : toMap_(toMap), system_(std::move(system)), systemFile_(std::move(systemFile)) {
  const GdalScope scope;
  const OGRSpatialReference parsed = systemNamed(system_);
  systemName_ = parsed.GetName();
  isInDegrees_ = parsed.IsGeographic() != 0;
  const double metres = parsed.GetLinearUnits();
  onGrid_ = calibrationOf(Point(toMap(0, 0), toMap(1, 0)) * metres, Point(toMap(0, 1), toMap(1, 1)) * metres,
                          system_.empty() ? "map units" : "m");
  if (isInDegrees_ || parsed.IsProjected() != 0) {
    ground_ = std::make_unique<Ground>(parsed);
    const Calibration middle = pixelAt(Point(image) / 2);
    if (!isInDegrees_ && std::max(std::abs(middle.width / onGrid_.width - 1),
                                  std::abs(middle.height / onGrid_.height - 1)) < kMostDistortion) {
      ground_.reset();
    }
  }
}

Georeference::~Georeference() = default;

std::array<double, 6> Georeference::geotransform() const {
  return {toMap_(0, 2), toMap_(0, 0), toMap_(0, 1), toMap_(1, 2), toMap_(1, 0), toMap_(1, 1)};
}

Calibration Georeference::pixelAt(Point inImage) const {
  const std::array corners{mapped(inImage, toMap_), mapped(inImage + Point(1, 0), toMap_),
                           mapped(inImage + Point(0, 1), toMap_)};
  return ground_ ? ground_->pixelOf(corners).value_or(Calibration()) : onGrid_;
}

std::shared_ptr<const Georeference> georeferenceOf(const QString& path, cv::Size upright, Orientation orientation) {
  const GdalScope scope;
  const QByteArray name = GdalScope::nameOf(path);
  std::array<double, 6> g{};
  const GDALDatasetUniquePtr file = openWith({"GTiff", "PNG", "JPEG"}, name, GDAL_OF_RASTER);
  const bool isFound = (file && file->GetGeoTransform(g.data()) == CE_None) ||
                       GDALReadWorldFile(name, nullptr, g.data()) != 0 || GDALReadWorldFile(name, "wld", g.data()) != 0;
  const cv::Matx33d fromStored(g[1], g[2], g[0], g[4], g[5], g[3], 0, 0, 1);
  if (!isFound || !std::isnormal(cv::determinant(fromStored)) || !std::isfinite(g[0] + g[3]) ||
      fromStored == cv::Matx33d::eye()) {
    return nullptr;
  }
  std::string system = file ? wktOf(file->GetSpatialRef()) : "";
  const QString systemFile = system.empty() ? siblingOf(path, ".prj") : QString();
  if (const QByteArray text = contentsOf(systemFile).trimmed(); !text.isEmpty()) {
    const OGRSpatialReference beside = systemNamed(text.toStdString());
    system = wktOf(&beside);
  }
  return std::make_shared<Georeference>(fromStored * orientation.toStored(upright), std::move(system), upright,
                                        systemFile);
}

QString shortNameOf(const std::string& system) {
  const GdalScope scope;
  const OGRSpatialReference parsed = systemNamed(system);
  const QString code = parsed.GetAuthorityCode(nullptr);
  const QString name = QString(parsed.GetAuthorityName(nullptr)) + "::" + code;
  // EPSG's own name for it would promise latitude first.
  return code.isEmpty() ? QString::fromStdString(system)
                        : "urn:ogc:def:crs:" + (name == "EPSG::4326" ? "OGC:1.3:CRS84" : name);
}

void reproject(const std::vector<Polyline*>& lines, const std::string& from, const std::string& to) {
  const GdalScope scope;
  const OGRSpatialReference source = systemNamed(from);
  const OGRSpatialReference target = systemNamed(to);
  const Transformation transformation(OGRCreateCoordinateTransformation(&source, &target));
  if (!transformation) {
    throw Error(FileError::tr("its coordinate system is unknown, or cannot be converted to the image's").toStdString());
  }
  for (Polyline* line : lines) {
    for (Point& point : *line) {
      if (transformation->Transform(1, &point.x, &point.y) == 0) {
        point = {-1e30, -1e30};  // Outside any image.
      }
    }
  }
}

}  // namespace limn
