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

Measurements MeasureJob::measureAll(const Frozen& frozen, const ImageFile& file, const std::stop_token& stop) {
  const TileSource& image = *image_;
  const Setup& setup = frozen.head.setup;
  Curves curves = frozen.sheet().shownNear(image.bounds(), setup);
  // Pixels are read far quicker in the order in which they lie.
  std::ranges::stable_sort(curves, {}, [tiling = Tiling(image.size())](const CurvePtr& curve) {
    return tiling.tileAt(curve->points.front());
  });
  const double pixelArea = calibration_.area();
  const double workedShare =
      1 - shareIn(Zones(setup.areasOn(frozen.slice)), Zones::Zone::Excluded, image.bounds(), 256);
  Measurements all{.calibration = calibration_, .rows = {}, .classes = {}};
  std::unordered_map<Fingerprint, CurveMeasures> stillKnown;
  for (const EdgeClass& edgeClass : setup.classes) {
    if (!edgeClass.visible) {
      continue;
    }
    Measurements::OfClass totals{edgeClass};
    std::vector<const Polyline*> lines;
    for (const CurvePtr& curve : curves) {
      throwIfStopped(stop);
      if (curve->isEdge() && curve->label == edgeClass.name) {
        const Fingerprint key = fingerprintOf(curve->points);
        const CurveMeasures& measures =
            known_.contains(key)
                ? known_[key]
                : known_[key] = measure(curve->points, image, pixelAt(middleOf(curve->points), setup, file));
        stillKnown[key] = measures;
        all.rows.push_back({curve, measures});
        lines.push_back(&curve->points);
        totals.length += measures.length;
        addToRose(totals, curve->points, calibration_);
      }
    }
    const Topology topology = topologyOf(lines, image.size());
    totals.curves = static_cast<int>(lines.size());
    totals.density = workedShare > 0 ? totals.length / (workedShare * image.size().area() * pixelArea) : 0;
    std::tie(totals.ends, totals.branchings, totals.crossings) =
        std::tie(topology.ends, topology.branchings, topology.crossings);
    for (const Region& region : topology.regions) {
      totals.regionAreas.push_back(region.area * pixelArea);
    }
    std::ranges::sort(totals.regionAreas, std::greater());
    all.classes.push_back(std::move(totals));
  }
  known_ = std::move(stillKnown);
  return all;
}

}  // namespace limn
