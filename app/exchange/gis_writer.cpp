// GeoPackage and Shapefile, through GDAL.
#include <ogrsf_frmts.h>

#include "app/exchange/collection.h"
#include "app/exchange/geopackage.h"
#include "app/exchange/replacing.h"
#include "app/formats/geojson.h"
#include "app/images/gdal.h"

namespace limn {
namespace {

constexpr size_t kLongestShapefileText = 254;
constexpr const char* kLayerName = "edges";

enum Field { Label, State, Probability, Slice, Id, Image };

GDALDatasetUniquePtr created(const char* driver, const StagedFile& file) {
  GDALDatasetUniquePtr dataset(
      GdalScope::driver(driver).Create(GdalScope::nameOf(file.draft()), 0, 0, 0, GDT_Unknown, nullptr));
  require(dataset != nullptr, GdalScope::lastError());
  return dataset;
}

// A copy of the one that is there, so that its other layers stay.
GDALDatasetUniquePtr geoPackageFor(const StagedFile& file, bool overwrite) {
  const QString& path = file.path();
  if (!isSqlite(path)) {
    if (QFileInfo(path).size() > 0 && !overwrite) {
      throw NotReplaced(path, FileError::tr("it is not a GeoPackage"));
    }
    return created("GPKG", file);
  }
  copyGeoPackage(path, file.draft());
  std::ignore = storedTablesIn(file.draft());
  GDALDatasetUniquePtr dataset = openWith({"GPKG"}, GdalScope::nameOf(file.draft()), GDAL_OF_VECTOR | GDAL_OF_UPDATE);
  require(dataset != nullptr, FileError::tr("its other layers cannot be read: %1").arg(GdalScope::lastError()));
  if (OGRLayer* old = dataset->GetLayerByName(kLayerName); old != nullptr && !overwrite) {
    const auto isMissing = [old](const char* field) { return old->GetLayerDefn()->GetFieldIndex(field) < 0; };
    if (std::ranges::any_of(std::array{"label", "state", "probability"}, isMissing)) {
      throw NotReplaced(path, FileError::tr("it has a layer named %1 that Limn did not write").arg(kLayerName));
    }
  }
  return dataset;
}

class GisFile final : public Collection {
 public:
  GisFile(const StagedFile& file, const LayerOptions& options, bool isShapefile)
      : options_(options), isShapefile_(isShapefile) {
    const GdalScope scope;
    dataset_ = isShapefile ? created("ESRI Shapefile", file) : geoPackageFor(file, options.overwrite);
  }
  ~GisFile() override {
    const GdalScope scope;
    dataset_.reset();
  }
  GisFile(const GisFile&) = delete;
  GisFile& operator=(const GisFile&) = delete;

  void add(Export& job) override {
    space_.place(job);
    if (isShapefile_ && std::ranges::any_of(job.curves, [](const Curve& curve) {
          return curve.label.size() > kLongestShapefileText;
        })) {
      job.report.notes << FileError::tr("Class names were cut to %1 bytes.").arg(kLongestShapefileText);
    }
    added_.emplace_back(QFileInfo(job.image.path).fileName().toUtf8(), std::move(job.curves));
  }

  void flush() override {
    const GdalScope scope;
    for (const auto& [image, curves] : std::exchange(added_, {})) {
      for (const Curve& curve : curves) {
        write(curve, image);
      }
    }
  }

  void finish() override {
    flush();
    const GdalScope scope;
    std::ignore = layer().CommitTransaction();  // A failure is noticed on closing.
    closeWritten(std::move(dataset_));
  }

 private:
  // It has to wait for the first image's coordinate system.
  OGRLayer& layer() {
    if (layer_ != nullptr) {
      return *layer_;
    }
    const std::string& stated = space_.system();
    // A GeoPackage would otherwise take it for degrees.
    OGRSpatialReference system = systemNamed(stated.empty() ? R"(LOCAL_CS["Undefined Cartesian SRS"])" : stated);
    std::array<const char*, 2> options{isShapefile_ ? "ENCODING=UTF-8" : "OVERWRITE=YES", nullptr};
    layer_ = dataset_->CreateLayer(kLayerName, isShapefile_ && stated.empty() ? nullptr : &system, wkbLineString,
                                   const_cast<char**>(options.data()));
    require(layer_ != nullptr, GdalScope::lastError());
    std::ignore = layer_->StartTransaction();
    const std::array fields{std::pair("label", OFTString),
                            std::pair("state", OFTString),
                            std::pair(isShapefile_ ? "prob" : "probability", OFTReal),
                            std::pair("slice", OFTInteger),
                            std::pair("id", OFTString),
                            std::pair("image", OFTString)};
    for (const auto& [name, type] : std::span(fields).first(options_.namesImages ? Image + 1 : Image)) {
      OGRFieldDefn field(name, type);
      const bool isMade = layer_->CreateField(&field) == OGRERR_NONE;
      require(isMade, GdalScope::lastError());
    }
    return *layer_;
  }

  void write(const Curve& curve, const QByteArray& image) {
    OGRFeature feature(layer().GetLayerDefn());
    feature.SetField(Label, curve.label.c_str());
    feature.SetField(State, qPrintable(kStateNames[static_cast<int>(curve.state)]));
    feature.SetField(Probability, probabilityOf(curve));
    feature.SetField(Slice, curve.slice);
    feature.SetField(Id, QByteArray::number(static_cast<qulonglong>(curve.id), 16));
    if (options_.namesImages) {
      feature.SetField(Image, image.constData());
    }
    OGRLineString line;
    for (const Point point : curve.points) {
      line.addPoint(point.x, point.y);
    }
    feature.SetGeometry(&line);
    const bool isWritten = layer().CreateFeature(&feature) == OGRERR_NONE;
    require(isWritten, GdalScope::lastError());
  }

  LayerOptions options_;
  bool isShapefile_;
  LayerSpace space_;
  std::vector<std::pair<QByteArray, std::vector<Curve>>> added_;  // With their image's name.
  GDALDatasetUniquePtr dataset_;
  OGRLayer* layer_ = nullptr;
};

}  // namespace

std::unique_ptr<Collection> openGeoPackage(const StagedFile& file, const LayerOptions& options) {
  return std::make_unique<GisFile>(file, options, false);
}

std::unique_ptr<Collection> openShapefile(const StagedFile& file, const LayerOptions& options) {
  return std::make_unique<GisFile>(file, options, true);
}

}  // namespace limn
