#include <map>
#include <opencv2/core.hpp>

#include "app/exchange/readers.h"
#include "engine/contours/masks.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr size_t kMostCountedValues = 100'000;
constexpr int kStripPixels = 1 << 20;

// One number for each colour.
cv::Mat1f valuesOf(const TileSource& mask) {
  cv::Mat1f values(mask.size());
  const int rows = divideUp(kStripPixels, values.cols);
  const cv::Mat1f weights =
      mask.channels() == 3 ? cv::Mat1f(cv::Matx13f(65536, 256, 1)) : cv::Mat1f(1, mask.channels(), 1.0F);
  for (int y = 0; y < values.rows; y += rows) {
    const cv::Rect strip = cv::Rect(0, y, values.cols, rows) & mask.bounds();
    cv::transform(mask.read(strip), values(strip), weights);
  }
  cv::patchNaNs(values);
  return values;
}

// What a mask holds, whichever way it was saved.
struct Contents {
  explicit Contents(const TileSource& mask) : values(valuesOf(mask)) {
    double runs = 1;
    for (float *first = values[0], *end = first + values.total(); first != end && counts.size() < kMostCountedValues;
         ++runs) {
      float* last = std::find_if(first, end, [first](float value) { return value != *first; });
      counts[*first] += static_cast<double>(last - first);
      first = last;
    }
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    const float background = commonest->first;
    const double others = static_cast<double>(values.total()) - commonest->second;
    counts.erase(commonest);
    const bool hasFlatRegions = others > 4 * runs && counts.size() + 1 < kMostCountedValues;
    // Smoothed or compressed lines have many values, each in small patches.
    if (countOf(counts) > kMostClasses && !hasFlatRegions) {
      const cv::Mat1f distances = cv::abs(values - background);
      lines = distances > cv::norm(distances, cv::NORM_INF) / 2;
      require(2.0 * cv::countNonZero(distances > cv::norm(distances, cv::NORM_INF) / 16) <
                  static_cast<double>(values.total()),
              FileError::tr("this is a picture, not a mask: it has no plain background"));
      counts = {{255.0F, 0}};
      lines.convertTo(values, CV_32F);
    } else {
      lines = values != background;
    }
    hasRegions = countOf(counts) > kMostClasses || isFilled(lines);
  }

  cv::Mat1f values;
  std::map<float, double> counts;  // Of all but the background.
  cv::Mat1b lines;
  bool hasRegions;
};

}  // namespace

void readMask(const TileSource& mask, int slice, Shapes& shapes) {
  const Contents contents(mask);
  const auto add = [&](std::vector<Polyline> lines, const QString& label) {
    for (Polyline& line : lines) {
      shapes.add(std::move(line), false, label, slice);
    }
  };
  if (contents.hasRegions) {
    shapes.notes << FileError::tr("The mask holds filled regions, so their borders were taken.");
    add(bordersIn(contents.values), {});
    return;
  }
  // Classes are small numbers, or colours. Several greys are the soft rim of one line.
  const bool isColour = mask.channels() == 3;
  if (contents.counts.size() < 2 || (!isColour && contents.counts.rbegin()->first > kMostClasses)) {
    add(centreLinesOf(contents.lines), {});
    return;
  }
  for (const auto& [value, count] : contents.counts) {
    const QColor colour(static_cast<QRgb>(std::clamp(value, 0.0F, 16777215.0F)));
    const QString label = isColour ? colour.name() : QString::number(value);
    shapes.colours[label.toStdString()] = isColour ? colour : QColor();
    add(centreLinesOf(contents.values == value), label);
  }
}

cv::Mat1b edgePixelsOf(const TileSource& mask) {
  const Contents contents(mask);
  if (!contents.hasRegions) {
    return contents.lines;
  }
  cv::Mat1b pixels(mask.size(), 0);
  for (const Polyline& line : bordersIn(contents.values)) {
    drawLine(pixels, line, 1, 255);
  }
  return pixels;
}

}  // namespace limn
