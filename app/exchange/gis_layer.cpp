// GeoPackage and Shapefile, and the reading of DXF, through GDAL.
#include <ogrsf_frmts.h>

#include "app/exchange/readers.h"
#include "app/exchange/writers.h"
#include "app/formats/geojson.h"
#include "app/images/gdal.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr size_t kLongestShapefileText = 254;

enum Field { Label, State, Probability, Slice, Id };

void addFeatures(OGRLayer& layer, const Export& job, const char* probabilityName) {
  for (const auto& [name, type] : {std::pair("label", OFTString),
                                   {"state", OFTString},
                                   {probabilityName, OFTReal},
                                   {"slice", OFTInteger},
                                   {"id", OFTString}}) {
    OGRFieldDefn field(name, type);
    layer.CreateField(&field);
  }
  for (const Curve& curve : job.curves) {
    OGRFeature feature(layer.GetLayerDefn());
    feature.SetField(Label, curve.label.c_str());
    feature.SetField(State, qPrintable(kStateNames[static_cast<int>(curve.state)]));
    feature.SetField(Probability, probabilityOf(curve));
    feature.SetField(Slice, curve.slice);
    feature.SetField(Id, QByteArray::number(static_cast<qulonglong>(curve.id), 16));
    OGRLineString line;
    for (const Point point : job.placed(curve.points)) {
      line.addPoint(point.x, point.y);
    }
    feature.SetGeometry(&line);
    const bool isWritten = layer.CreateFeature(&feature) == OGRERR_NONE;
    require(isWritten, GdalScope::lastError());
  }
}

void writeLayer(const Export& job, bool isShapefile) {
  writeByName(job.path, job.inputs(), [&](const QString& name) {
    const GdalScope scope;
    GDALDatasetUniquePtr file(GdalScope::driver(isShapefile ? "ESRI Shapefile" : "GPKG")
                                  .Create(GdalScope::nameOf(name), 0, 0, 0, GDT_Unknown, nullptr));
    require(file != nullptr, GdalScope::lastError());
    const std::string stated = job.map() != nullptr ? job.map()->system() : "";
    // A GeoPackage would otherwise take it for degrees.
    OGRSpatialReference system = systemNamed(stated.empty() ? R"(LOCAL_CS["Undefined Cartesian SRS"])" : stated);
    std::array<const char*, 2> options{isShapefile ? "ENCODING=UTF-8" : nullptr, nullptr};
    OGRLayer* layer = file->CreateLayer("edges", isShapefile && stated.empty() ? nullptr : &system, wkbLineString,
                                        const_cast<char**>(options.data()));
    require(layer != nullptr, GdalScope::lastError());
    // A failure is noticed on closing.
    std::ignore = layer->StartTransaction();
    addFeatures(*layer, job, isShapefile ? "prob" : "probability");
    std::ignore = layer->CommitTransaction();
    closeWritten(std::move(file));
  });
}

QString fieldOf(const OGRFeature& feature, std::initializer_list<const char*> names) {
  const auto* const name =
      std::ranges::find_if(names, [&feature](const char* some) { return feature.GetFieldIndex(some) >= 0; });
  return name != names.end() ? feature.GetFieldAsString(*name) : "";
}

void addGeometry(const OGRGeometry& geometry, const OGRFeature& feature, Shapes& shapes) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbLineString) {
    Polyline line;
    for (const OGRPoint& point : *geometry.toLineString()) {
      line.emplace_back(point.getX(), point.getY());
    }
    bool hasSlice = false;
    const int slice = fieldOf(feature, {"slice"}).toInt(&hasSlice);
    shapes.add(std::move(line), false, fieldOf(feature, {"label", "class", "Layer"}),
               hasSlice && slice >= 0 ? slice : Shapes::kNoSlice, fieldOf(feature, {"state"}),
               fieldOf(feature, {"probability", "prob"}).toDouble());
  } else if (type == wkbPolygon) {
    for (const OGRLinearRing* ring : *geometry.toPolygon()) {
      addGeometry(*ring, feature, shapes);
    }
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *geometry.toGeometryCollection()) {
      addGeometry(*part, feature, shapes);
    }
  } else {
    ++shapes.skipped[OGRGeometryTypeToName(type)];
  }
}

}  // namespace

void writeGeoPackage(Export& job) { writeLayer(job, false); }

void writeShapefile(Export& job) {
  // What was left of an earlier layer would misplace or hide this one.
  QStringList stale{".qix", ".sbn", ".sbx"};
  if (QFileInfo::exists(job.path) && (job.map() == nullptr || job.map()->system().empty()) &&
      !job.inputs().contains(siblingOf(job.path, ".prj"))) {
    stale << ".prj";
  }
  writeLayer(job, true);
  for (const QString& suffix : stale) {
    QFile::remove(siblingOf(job.path, suffix));
  }
  if (std::ranges::any_of(job.curves, [](const Curve& curve) { return curve.label.size() > kLongestShapefileText; })) {
    job.report.notes << FileError::tr("Class names were cut to %1 bytes.").arg(kLongestShapefileText);
  }
}

Shapes readGisLayers(const QString& path) {
  QFile plain(path);
  openForReading(plain);
  const GdalScope scope;
  const GDALDatasetUniquePtr file =
      openWith({"GPKG", "ESRI Shapefile", "DXF"}, GdalScope::nameOf(path), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR);
  require(file != nullptr,
          FileError::tr("it is damaged, or lacks a file that belongs with it (%1)").arg(GdalScope::lastError()));
  Shapes shapes{.coordinates = Coordinates::Automatic};
  for (OGRLayer* layer : file->GetLayers()) {
    const std::string system = wktOf(layer->GetSpatialRef());
    const size_t first = shapes.curves.size();
    CPLErrorReset();
    for (const auto& feature : *layer) {
      if (const OGRGeometry* geometry = feature->GetGeometryRef()) {
        addGeometry(*std::unique_ptr<OGRGeometry>(geometry->getLinearGeometry()), *feature, shapes);
      } else {
        ++shapes.skipped[FileError::tr("features with no geometry")];
      }
    }
    require(CPLGetLastErrorType() < CE_Failure, FileError::tr("it is damaged (%1)").arg(GdalScope::lastError()));
    if (first == 0) {
      shapes.system = system;
    } else if (system != shapes.system && first < shapes.curves.size()) {
      std::vector<Polyline*> lines;
      std::ranges::transform(std::span(shapes.curves).subspan(first), std::back_inserter(lines),
                             [](Curve& curve) { return &curve.points; });
      reproject(lines, system, shapes.system);
    }
  }
  shapes.coordinates = shapes.system.empty() ? Coordinates::Automatic : Coordinates::Map;
  shapes.isPlan = path.endsWith(".dxf", Qt::CaseInsensitive);
  return shapes;
}

}  // namespace limn
