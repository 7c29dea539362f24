// GeoJSON as a GIS and QuPath read it.
#include "app/exchange/collection.h"
#include "app/formats/geojson.h"

namespace limn {
namespace {

class GeoJsonFile final : public Collection {
 public:
  GeoJsonFile(const StagedFile& file, const LayerOptions& options) : file_(file), options_(options) {}

  void add(Export& job) override {
    space_.place(job);
    FeatureCollection& all = features();
    for (const Curve& curve : job.curves) {
      QJsonObject properties = propertiesOf(curve);
      if (options_.namesImages) {
        properties["image"] = QFileInfo(job.image.path).fileName();
      }
      QByteArray plane;
      if (job.map() == nullptr) {  // For QuPath.
        const QColor colour = job.colourOf(curve);
        properties["objectType"] = "annotation";
        properties["classification"] = QJsonObject{{"name", properties["label"]},
                                                   {"color", QJsonArray{colour.red(), colour.green(), colour.blue()}}};
        if (job.isStack()) {
          const auto [depth, time] = job.image.acquisition.placeOf(curve.slice);
          plane = R"(,"plane":)" + compact({{"c", -1}, {"z", depth}, {"t", time}});
        }
      }
      all.addLine(curve.points, properties, plane);
    }
  }

  void flush() override {
    if (features_) {
      file_.append(features_->take());
    }
  }

  void finish() override { file_.append(std::move(features()).text()); }

 private:
  // Its head has to wait for the first image.
  FeatureCollection& features() {
    if (features_) {
      return *features_;
    }
    QJsonObject members{{"space", space_.isMap() ? "map" : "pixel"}};
    if (!space_.system().empty()) {
      members["crs"] =
          QJsonObject{{"type", "name"}, {"properties", QJsonObject{{"name", shortNameOf(space_.system())}}}};
    }
    return features_.emplace(members);
  }

  const StagedFile& file_;
  LayerOptions options_;
  LayerSpace space_;
  std::optional<FeatureCollection> features_;
};

}  // namespace

std::unique_ptr<Collection> openGeoJson(const StagedFile& file, const LayerOptions& options) {
  return std::make_unique<GeoJsonFile>(file, options);
}

}  // namespace limn
