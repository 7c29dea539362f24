#include "app/cli/propagate.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <ctime>
#include <ostream>

#include "app/cli/input.h"
#include "app/formats/exports.h"
#include "app/formats/files.h"
#include "engine/pipeline/pipeline.h"

namespace limn {
namespace {

// The time of each phase, by the clock and summed over threads.
class Timings {
 public:
  Timings() { clock_.start(); }

  void finish(const QString& phase) {
    const std::clock_t now = std::clock();
    phases_[phase + "_cpu_s"] = static_cast<double>(now - std::exchange(cpu_, now)) / CLOCKS_PER_SEC;
    phases_[phase + "_clock_s"] = static_cast<double>(clock_.nsecsElapsed()) * 1e-9;
    clock_.start();
  }

  [[nodiscard]] std::string json() const { return QJsonDocument(phases_).toJson(QJsonDocument::Compact).toStdString(); }

 private:
  QElapsedTimer clock_;
  std::clock_t cpu_ = std::clock();
  QJsonObject phases_;
};

void applyOptions(Settings& settings, const PropagateOptions& options) {
  settings.sensitivity = options.sensitivity.value_or(settings.sensitivity);
  settings.shortest = options.shortest.value_or(settings.shortest);
  if (std::isnan(settings.sensitivity + settings.shortest)) {
    throw Error("--sensitivity and --shortest must be numbers");
  }
  settings.denoise = options.denoise.value_or(settings.denoise);
  settings.stages = {.refitMixtures = !options.without.contains("mixtures"),
                     .rebuildDictionary = !options.without.contains("dictionary"),
                     .propagate = !options.without.contains("propagation")};
}

}  // namespace

void propagate(const PropagateOptions& options, std::ostream& out, std::ostream& errors) {
  const OutputFormat& format = outputFormatOf(options.output);
  refuseToOverwrite(options.output, {options.image, options.marks});

  Timings timings;
  Annotation annotation = readMarks(options.marks);
  applyOptions(annotation.setup.settings, options);
  const std::shared_ptr<const TileSource> image = openImageQuietly(options.image);
  requireSize(annotation, options.marks, image->size());
  annotation.imagePath = options.image;
  annotation.imageSize = image->size();
  const auto passedOver = fitStrokes(annotation) +
                          std::ranges::count_if(annotation.curves, [](const Curve& curve) { return curve.slice != 0; });
  const Snapshot snapshot = snapshotOf(annotation, image);
  Pipeline pipeline;
  pipeline.open(snapshot);
  timings.finish("open");
  takeCurves(annotation, pipeline.run(snapshot).curves);
  timings.finish("stroke");

  format.write(options.output, annotation);
  if (passedOver > 0) {
    errors << "limn: marks that lie outside the image were passed over: " << passedOver << '\n';
  }
  if (options.timings) {
    out << timings.json() << '\n';
  }
}

}  // namespace limn
