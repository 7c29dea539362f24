#include "app/jobs/measure_job.h"

#include "app/document/areas.h"
#include "app/formats/answers.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

constexpr double kRoseStep = 5;  // Pixels: long enough to smooth over a curve's small wiggles.

void addToRose(Measurements::OfClass& totals, const Polyline& curve, const Calibration& calibration) {
  const Polyline points = resampled(curve, kRoseStep);
  for (size_t i = 1; i < points.size(); ++i) {
    const Point step = calibration(points[i] - points[i - 1]);
    totals.rose.at(cvRound(directionOf(step) / 180 * Measurements::kRoseSectors) % Measurements::kRoseSectors) +=
        cv::norm(step);
  }
}

// How many are not excluded. Only the limits are sampled, since they may be a speck of a huge image.
double workedPixels(std::span<const Area> areas, const cv::Rect2d& image) {
  constexpr int kSamplesAcross = 256;
  cv::Rect2d limits;
  for (const Area& area : areas) {
    limits |= area.kind == AreaKind::Limit ? boundsOf(area.outline) : cv::Rect2d();
  }
  const cv::Rect2d box = limits.empty() ? image : limits & image;
  return box.area() * (1 - shareIn(Zones(areas), Zones::Zone::Excluded, box, kSamplesAcross));
}

}  // namespace

MeasureJob::MeasureJob() { connect(&mailbox_, &Mailbox::failed, this, &MeasureJob::failed); }

void MeasureJob::post(const Document& document) {
  mailbox_.post([this, frozen = document.state(), topologies = document.topologies(), file = document.file(),
                 image = document.image(), calibration = document.calibration()](const std::stop_token& stop) {
    if (image != image_ || calibration != calibration_) {
      image_ = image;
      calibration_ = calibration;
      known_.clear();
    }
    mailbox_.reply(stop, [this, measurements = std::make_shared<const Measurements>(
                                    measureAll(frozen, *topologies, *file, stop))] { Q_EMIT finished(measurements); });
  });
}

std::vector<CurveMeasures> MeasureJob::measuresOf(const Curves& curves,
                                                  const std::function<Calibration(Point)>& calibrationAt,
                                                  const std::stop_token& stop) {
  std::vector<Fingerprint> keys;
  std::vector<const Polyline*> unknown;
  for (const CurvePtr& curve : curves) {
    if (!known_.contains(keys.emplace_back(fingerprintOf(curve->points)))) {
      unknown.push_back(&curve->points);
    }
  }
  const std::vector<CurveMeasures> found = measure(unknown, *image_, calibrationAt, stop);
  auto next = found.begin();
  std::vector<CurveMeasures> measures;
  std::unordered_map<Fingerprint, CurveMeasures> stillKnown;
  for (const Fingerprint key : keys) {
    stillKnown[key] = measures.emplace_back(known_.contains(key) ? known_[key] : *next++);
  }
  known_ = std::move(stillKnown);
  return measures;
}

Measurements MeasureJob::measureAll(const Frozen& frozen, TopologyCache& topologies, const ImageFile& file,
                                    const std::stop_token& stop) {
  const Setup& setup = frozen.head.setup;
  Measurements all{.calibration = calibration_, .rows = {}, .classes = {}, .topology = topologies.of(frozen, stop)};
  for (const EdgeClass& edgeClass : setup.classes) {
    if (edgeClass.visible) {
      all.classes.push_back({edgeClass});
    }
  }
  const auto totalsOf = [&all](const std::string& label) {
    return std::ranges::find(all.classes, label, [](const auto& totals) { return totals.edgeClass.name; });
  };
  Curves curves;
  for (const CurveGraph& graph : all.topology->graphs) {
    if (const auto totals = totalsOf(graph.label()); totals != all.classes.end()) {
      totals->nodes = countNodes(graph);
      for (auto path = graph.paths.begin(); Curve & whole : graph.wholeCurves()) {
        curves.push_back(std::make_shared<const Curve>(std::move(whole)));
        all.rows.push_back({curves.back(), graph.partsOf(*path++), {}});
      }
    }
  }
  for (const Region& region : all.topology->regions) {
    if (totalsOf(region.spot.label) != all.classes.end()) {
      all.regions.push_back(&region);
    }
  }

  const auto calibrationAt = [&](Point point) { return pixelAt(point, setup, file, frozen.slice); };
  const std::vector<CurveMeasures> measures = measuresOf(curves, calibrationAt, stop);
  const std::vector<Area> areas = setup.areasOn(frozen.slice);
  const Zones zones(areas);
  const double workedArea = workedPixels(areas, image_->bounds()) * calibration_.area();
  for (size_t i = 0; i < curves.size(); ++i) {
    throwIfStopped(stop);
    const Polyline& points = curves[i]->points;
    double worked = measures[i].length;
    for (const Polyline& part : zones.partsIn(Zones::Zone::Excluded, points)) {
      worked -= lengthOf(part, calibrationAt(middleOf(points)));
    }
    all.rows[i].measures = measures[i];
    Measurements::OfClass& totals = *totalsOf(curves[i]->label);
    ++totals.curves;
    totals.length += measures[i].length;
    totals.density += workedArea > 0 ? std::max(worked, 0.0) / workedArea : 0;
    addToRose(totals, points, calibration_);
  }
  return all;
}

}  // namespace limn
