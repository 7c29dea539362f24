#include "app/cli/propagate.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <ctime>
#include <ostream>

#include "app/formats/built_in_model.h"
#include "app/formats/exports.h"
#include "app/formats/files.h"
#include "app/images/image_file.h"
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

void warnOfIdleMarks(const Snapshot& snapshot, std::ostream& errors) {
  const auto idle = std::ranges::count_if(snapshot.marks, [&snapshot](const Mark& mark) {
    return mark.slice != snapshot.slice || clipped(mark.points, snapshot.image->bounds()).empty();
  });
  if (idle > 0) {
    errors << "limn: " << idle << " of " << snapshot.marks.size()
           << " marks lie outside the image and were passed over\n";
  }
}

}  // namespace

void propagate(const PropagateOptions& options, std::ostream& out, std::ostream& errors) {
  const OutputFormat& format = outputFormatOf(options.output);
  refuseToOverwrite(options.output, {options.image, options.marks});

  Timings timings;
  Annotation annotation = readMarks(options.marks);
  annotation.settings.sensitivity = options.sensitivity.value_or(annotation.settings.sensitivity);
  if (std::isnan(annotation.settings.sensitivity)) {
    throw Error("--sensitivity must be a number");
  }
  annotation.settings.denoise = options.denoise.value_or(annotation.settings.denoise);
  annotation.settings.stages = {.refitMixtures = !options.without.contains("mixtures"),
                                .rebuildDictionary = !options.without.contains("dictionary"),
                                .propagate = !options.without.contains("propagation")};
  const Snapshot snapshot{.image = openImage(options.image),
                          .model = sharedBuiltInModel(),
                          .marks = annotation.marks,
                          .settings = annotation.settings};
  requireSize(annotation, options.marks, snapshot.image->size());
  Pipeline pipeline;
  pipeline.open(snapshot);
  timings.finish("open");
  annotation.curves = pipeline.run(snapshot).curves;
  timings.finish("stroke");

  annotation.imagePath = options.image;
  annotation.imageSize = snapshot.image->size();
  annotation.curvesAreCurrent = true;
  format.write(options.output, annotation);
  warnOfIdleMarks(snapshot, errors);
  if (options.timings) {
    out << timings.json() << '\n';
  }
}

}  // namespace limn
