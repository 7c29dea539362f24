#include <QDir>
#include <atomic>
#include <mutex>

#include "app/batch/batch.h"
#include "app/batch/folder.h"
#include "app/batch/ledger.h"
#include "app/cli/command_line.h"
#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "app/formats/annotation_file.h"

namespace limn {
namespace {

QStringList imagesAmong(const QStringList& inputs) {
  QStringList images;
  for (const QString& input : inputs) {
    const QStringList found = QFileInfo(input).isDir() ? imagesIn(input) : QStringList{input};
    if (found.isEmpty()) {
      throw FileError(input, FileError::tr("there are no images in this folder"));
    }
    std::ranges::transform(found, std::back_inserter(images), QDir::cleanPath);
  }
  images.removeDuplicates();
  return images;
}

class Detection {
 public:
  explicit Detection(const DetectOptions& options)
      : options_(options),
        format_(options.soft
                    ? outputFormatOf('.' + (options.output.format.isEmpty() ? "png" : options.output.format), "soft")
                    : outputFormatOf({}, options.output.format)),
        model_(options.model.isEmpty() ? objectModel() : readModel(options.model)),
        recipe_(digestOf(modelText(model_) + options.recipe)) {}

  [[nodiscard]] const OutputFormat& format() const { return format_; }
  [[nodiscard]] Ledger ledgerOf(const QString& image, const QString& output) const { return {image, output, recipe_}; }

  // False if another process is at it and `waits` is not set.
  bool complete(const QString& path, const QString& output, bool waits) {
    Ledger ledger = ledgerOf(path, output);
    if (!ledger.isDone() && !ledger.claim(waits)) {
      return false;
    }
    if (ledger.isDone()) {
      ++found_;
      return true;
    }
    ledger.refuseClash();
    if (output.endsWith(kAnnotationSuffix) && QFileInfo::exists(output) &&
        skimAnnotation(output).second.state != WorkState::Untouched) {
      throw FileError(output, FileError::tr("it holds marks, so it is not overwritten"));
    }
    const std::shared_ptr<const ImageFile> image = openImage(path);
    Annotation annotation = blankAnnotation(*image);
    annotation.setup = startingFrom(model_, annotation.setup, true);
    options_.settings.applyTo(annotation, *image);
    ExportOptions details = options_.output.details;
    details.inputs = {options_.model};
    Pipeline pipeline;
    const ExportReport report = Exporter(format_, details, pipeline).write(output, std::move(annotation), *image);
    ledger.finish();
    const std::scoped_lock lock(mutex_);
    total_ += report;
    ++written_;
    return true;
  }

  void report(int failed, const Terminal& terminal) const {
    std::ranges::for_each(total_.notes, [&terminal](const QString& note) { terminal.tell(note); });
    terminal.out << FileError::tr("Written: %1, with %2 proposed curves. Already there: %3. Failed: %4.")
                        .arg(written_)
                        .arg(total_.proposed)
                        .arg(found_.load())
                        .arg(failed)
                        .toStdString()
                 << '\n';
  }

 private:
  const DetectOptions& options_;
  const OutputFormat& format_;
  SavedModel model_;
  QByteArray recipe_;
  std::atomic<int> found_ = 0;
  std::mutex mutex_;
  int written_ = 0;
  ExportReport total_;
};

}  // namespace

int detect(const DetectOptions& options, const Terminal& terminal) {
  Detection detection(options);
  const QStringList images = imagesAmong(options.inputs);
  const QStringList outputs = outputsFor(images, options.output.path, detection.format());
  for (qsizetype i = 0; i < images.size(); ++i) {
    detection.ledgerOf(images[i], outputs[i]).refuseClash();
  }
  makeFolder(options.output.path);

  Progress progress(terminal.errors);
  Batch batch{.images = images, .progress = progress.listener(), .onFailure = [&](const QString& problem) {
                progress.interrupt();
                terminal.tell(problem);
              }};
  std::vector<char> isElsewhere(images.size());
  int failed = forEachImage(
      batch, [&](int i) { isElsewhere[i] = static_cast<char>(!detection.complete(images[i], outputs[i], false)); });
  // Success means that all are there, even if another process died over one.
  for (qsizetype i = 0; i < images.size(); ++i) {
    if (isElsewhere[i] != 0) {
      failed += attempt(batch, images[i], [&] { detection.complete(images[i], outputs[i], true); }) ? 0 : 1;
    }
  }
  progress.interrupt();
  detection.report(failed, terminal);
  return failed > 0 ? kExitFailure : 0;
}

}  // namespace limn
