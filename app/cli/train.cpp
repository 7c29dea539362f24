#include <bit>

#include "app/batch/folder.h"
#include "app/batch/truth.h"
#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "app/formats/built_in_model.h"
#include "engine/core/numbers.h"
#include "engine/training/trainer.h"

namespace limn {
namespace {

constexpr double kReadingShare = 0.6;  // Of the time.

// First, middle, the quarters and so on, so that any first few are spread over the list.
QStringList spreadOut(const QStringList& list) {
  QStringList spread = list.mid(0, 1);
  for (auto step = static_cast<qsizetype>(std::bit_ceil(static_cast<size_t>(list.size()))); step > 1; step /= 2) {
    for (qsizetype index = step / 2; index < list.size(); index += step) {
      spread << list[index];
    }
  }
  return spread;
}

// Returns whether it taught anything.
bool addImage(Trainer& trainer, const ImageFile& image, std::span<const Imported> people) {
  bool hasEdge = false;
  std::map<int, std::vector<Snapshot>> finished;
  for (const Imported& person : people) {
    for (const int slice : person.annotation.markedSlices()) {
      Snapshot snapshot = snapshotOf(person.annotation, image, slice);
      hasEdge |= std::ranges::count(snapshot.marks, MarkKind::Edge, &Mark::kind) > 0;
      person.annotation.isDone(slice) ? finished[slice].push_back(std::move(snapshot))
                                      : trainer.addUnfinished(std::move(snapshot));
    }
  }
  for (auto slice = finished.begin(); slice != finished.end() && !trainer.isFull(); ++slice) {
    trainer.addFinished(slice->second);
  }
  return hasEdge || !finished.empty();
}

}  // namespace

int train(const TrainOptions& options, const Terminal& terminal) {
  const TruthFolder truth(options.truth, imagesIn(options.images));
  QStringList images = truth.images();
  const qsizetype withoutTruth =
      images.removeIf([&truth](const QString& image) { return truth.filesFor(image).isEmpty(); });
  if (images.isEmpty()) {
    throw FileError(
        options.truth,
        FileError::tr("it holds truth for no image in %1; that of STEM.jpg is STEM.png, STEM_mask.png or STEM/1.png")
            .arg(options.images));
  }
  requireReplaceable(options.output, [&options] { std::ignore = readModel(options.output); });

  Progress progress(terminal.errors);
  Trainer trainer(backboneOf(static_cast<Preset>(kPresetNames.indexOf(options.preset))));
  Setup setup{.classes = {}};
  QStringList notes;
  int read = 0;
  int used = 0;
  for (const QString& path : spreadOut(images)) {
    if (trainer.isFull()) {
      break;
    }
    const std::shared_ptr<const ImageFile> image = openImage(path);
    const std::vector<Imported> people = annotationsIn(truth.filesFor(path), *image);
    for (const Imported& person : people) {
      std::ranges::for_each(person.annotation.setup.classes,
                            [&setup](const EdgeClass& some) { setup.addClass(some.name, some.colour); });
      std::ranges::transform(person.notes, std::back_inserter(notes),
                             [&path](const QString& note) { return QFileInfo(path).fileName() + ": " + note; });
    }
    if (addImage(trainer, *image, people)) {
      ++used;
    } else {
      notes << FileError::tr("%1: its truth marks no edge and is not done, so it taught nothing")
                   .arg(QFileInfo(path).fileName());
    }
    progress.show(kReadingShare * std::max(++read / static_cast<double>(images.size()), trainer.fullness()));
  }
  const SharedModel learned(trainer.finish());
  std::erase_if(setup.classes, [labels = learned.labels()](const EdgeClass& some) {
    return std::ranges::count(labels, some.name) == 0;
  });
  writeModel(options.output, {.learned = learned, .classes = setup.classes});
  progress.show(1);
  progress.interrupt();

  if (withoutTruth > 0) {
    notes << FileError::tr("Images with no truth were passed over: %1").arg(withoutTruth);
  }
  notes.removeDuplicates();
  std::ranges::for_each(notes, [&terminal](const QString& note) { terminal.tell(note); });
  const QString summary =
      read < images.size()
          ? FileError::tr("Learned from %1 images, spread evenly over the %2.").arg(used).arg(images.size())
          : FileError::tr("Learned from %1 images.").arg(used);
  terminal.out << summary.toStdString() << '\n';
  return 0;
}

}  // namespace limn
