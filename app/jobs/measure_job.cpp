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
  mailbox_.post([this, frozen = document.state(), file = document.file(), image = document.image(),
                 calibration = document.calibration()](const std::stop_token& stop) {
    if (image != image_ || calibration != calibration_) {
      image_ = image;
      calibration_ = calibration;
      known_.clear();
    }
    mailbox_.reply(stop, [this, measurements = std::make_shared<const Measurements>(measureAll(frozen, *file, stop))] {
      Q_EMIT finished(measurements);
    });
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

Measurements MeasureJob::measureAll(const Frozen& frozen, const ImageFile& file, const std::stop_token& stop) {
  const TileSource& image = *image_;
  const Setup& setup = frozen.head.setup;
  Curves curves = frozen.sheet().shownNear(image.bounds(), setup);
  std::erase_if(curves, [](const CurvePtr& curve) { return !curve->isEdge(); });
  const std::vector<CurveMeasures> measures = measuresOf(
      curves, [&](Point point) { return pixelAt(point, setup, file, frozen.slice); }, stop);
  const double pixelArea = calibration_.area();
  const std::vector<Area> areas = setup.areasOn(frozen.slice);
  const Zones zones(areas);
  const double workedArea = workedPixels(areas, image.bounds()) * pixelArea;
  Measurements all{.calibration = calibration_, .rows = {}, .classes = {}};
  for (const EdgeClass& edgeClass : setup.classes) {
    if (!edgeClass.visible) {
      continue;
    }
    Measurements::OfClass totals{edgeClass};
    std::vector<const Polyline*> lines;
    double excluded = 0;
    for (size_t i = 0; i < curves.size(); ++i) {
      throwIfStopped(stop);
      if (const CurvePtr& curve = curves[i]; curve->label == edgeClass.name) {
        all.rows.push_back({curve, measures[i]});
        lines.push_back(&curve->points);
        totals.length += measures[i].length;
        for (const Polyline& part : zones.partsIn(Zones::Zone::Excluded, curve->points)) {
          excluded += lengthOf(part, pixelAt(middleOf(curve->points), setup, file, frozen.slice));
        }
        addToRose(totals, curve->points, calibration_);
      }
    }
    const Topology topology = topologyOf(lines, image.size());
    totals.curves = static_cast<int>(lines.size());
    totals.density = workedArea > 0 ? std::max(totals.length - excluded, 0.0) / workedArea : 0;
    std::tie(totals.ends, totals.branchings, totals.crossings) =
        std::tie(topology.ends, topology.branchings, topology.crossings);
    for (const Region& region : topology.regions) {
      totals.regionAreas.push_back(region.area * pixelArea);
    }
    std::ranges::sort(totals.regionAreas, std::greater());
    all.classes.push_back(std::move(totals));
  }
  return all;
}

}  // namespace limn
