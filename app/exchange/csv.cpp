
#include "app/exchange/writers.h"
#include "app/formats/geojson.h"
#include "engine/core/numbers.h"
#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/measures/curve_measures.h"

namespace limn {
namespace {

constexpr int kLongestCell = 32767;  // In Excel, which breaks the row at a longer one.

QByteArray numberText(std::optional<double> value) { return value ? QByteArray::number(*value, 'g', 7) : ""; }

QByteArray rowOf(const Curve& curve, const TileSource& slice, const Export& job) {
  const Calibration pixel =
      job.options.inPixels ? Calibration() : pixelAt(middleOf(curve.points), job.annotation.setup, job.image);
  const CurveMeasures measures = measure(curve.points, slice, pixel);
  const QByteArray shape = "\"LINESTRING (" + pointsText(job.placed(curve.points), ' ', ',') + ")\"";
  return QByteArrayList{csvText(QFileInfo(job.image.path).fileName()),
                        QByteArray::number(curve.slice + 1),
                        QByteArray::number(&curve - job.curves.data() + 1),
                        csvText(QString::fromStdString(curve.label)),
                        kStateNames[static_cast<int>(curve.state)].toLatin1(),
                        digitsOf(probabilityOf(curve)),
                        curve.isClosed() ? "1" : "0",
                        numberText(lengthOf(curve.points)),
                        numberText(measures.length),
                        csvText(QString::fromStdString(pixel.unit)),
                        numberText(measures.width),
                        numberText(cv::norm(pixel(curve.points.back() - curve.points.front()))),
                        numberText(measures.tortuosity),
                        numberText(measures.direction),
                        shape.size() <= kLongestCell ? shape : ""}
             .join(',') +
         "\r\n";
}

QByteArray rowsOf(Export& job) {
  QByteArrayList rows;
  for (const int index : job.slices) {
    const std::shared_ptr<const TileSource> slice = job.image.slice(index, job.annotation.setup.stacking);
    // Widths need the pixels, which are read far quicker in the order in which they lie.
    std::multimap<int, const Curve*> byPlace;
    const Tiling tiling(slice->size());
    for (const Curve& curve : job.curvesOn(index)) {
      byPlace.emplace(tiling.tileAt(curve.points.front()), &curve);
    }
    const std::vector<std::pair<int, const Curve*>> ordered(byPlace.begin(), byPlace.end());
    rows.resize(rows.size() + countOf(ordered));
    inParallel(countOf(ordered), [&, all = rows.data()](int i) {
      throwIfStopped(job.stop);
      all[ordered[i].second - job.curves.data()] = rowOf(*ordered[i].second, *slice, job);
    });
  }
  if (const auto count = std::ranges::count_if(rows, [](const QByteArray& row) { return row.endsWith(",\r\n"); });
      count > 0) {
    job.report.notes << FileError::tr("Curves too long for a spreadsheet's cell have no WKT: %1").arg(count);
  }
  return rows.join();
}

}  // namespace

// The byte-order mark tells Excel that it is UTF-8.
const OutputFormat::Listing kCsvListing{.name = "measurements.csv",
                                        .head =
                                            "\xEF\xBB\xBF"
                                            "image,slice,id,label,state,probability,closed,length_px,length,unit,width,"
                                            "chord,tortuosity,azimuth_deg,WKT\r\n",
                                        .rowsOf = rowsOf};

}  // namespace limn
