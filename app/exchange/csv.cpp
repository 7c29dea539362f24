
#include "app/exchange/writers.h"
#include "app/formats/geojson.h"
#include "engine/core/numbers.h"
#include "engine/core/parallel.h"
#include "engine/measures/curve_measures.h"

namespace limn {
namespace {

constexpr int kLongestCell = 32767;  // In Excel, which breaks the row at a longer one.

QByteArray numberText(std::optional<double> value) { return value ? QByteArray::number(*value, 'g', 7) : ""; }

Calibration pixelIn(const Export& job, int slice, Point point) {
  return job.options.inPixels ? Calibration() : pixelAt(point, job.annotation.setup, job.image, slice);
}

QByteArray rowOf(const Curve& curve, const CurveMeasures& measures, const Export& job) {
  const Calibration pixel = pixelIn(job, curve.slice, middleOf(curve.points));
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
    const std::span<const Curve> curves = job.curvesOn(index);
    std::vector<const Polyline*> lines(curves.size());
    std::ranges::transform(curves, lines.begin(), [](const Curve& curve) { return &curve.points; });
    const std::vector<CurveMeasures> measures = measure(lines, *job.image.slice(index, job.annotation.setup.stacking),
                                                        std::bind_front(pixelIn, std::cref(job), index), job.stop);
    rows.resize(rows.size() + countOf(curves));
    inParallel(countOf(curves),
               [&, own = std::span(rows).last(curves.size())](int i) { own[i] = rowOf(curves[i], measures[i], job); });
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
