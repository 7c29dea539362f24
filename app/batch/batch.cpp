#include "app/batch/batch.h"

#include <QDir>
#include <QLockFile>
#include <atomic>
#include <opencv2/core/utility.hpp>
#include <thread>

#include "app/batch/folder.h"
#include "app/document/vault.h"
#include "app/exchange/writers.h"
#include "app/formats/annotation_file.h"
#include "app/formats/geojson.h"
#include "engine/core/numbers.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

// Files this small are worked side by side. A larger one keeps all the threads busy itself, and
// needs the memory.
constexpr double kSmallPixels = 2e6;
constexpr qint64 kSmallBytes = 16 << 20;

bool isSmall(const QString& image) {
  const cv::Size size = storedSizeOf(image);
  return size.empty() ? QFileInfo(image).size() <= kSmallBytes : 1.0 * size.width * size.height <= kSmallPixels;
}

// If `change` says that it did anything, writes the annotation, unless the user has begun on it meanwhile.
void revise(const QString& imagePath, const std::function<bool(Annotation&)>& change) {
  const QString path = annotationPathOf(imagePath);
  const QByteArray before = digestOfFile(path);
  Annotation annotation;
  if (!change(annotation)) {
    return;
  }
  const Vault vault(path);
  const std::unique_ptr<QLockFile> lock = vault.lock();
  if (!lock || digestOfFile(path) != before || QFileInfo::exists(vault.recoveryPath())) {
    throw FileError(path, FileError::tr("it is being worked on, and was left as it is"));
  }
  writeAnnotation(path, annotation);
}

}  // namespace

void makeFolder(const QString& path) {
  if (!QDir().mkpath(path)) {
    throw FileError(path, FileError::tr("cannot make this folder"));
  }
}

bool attempt(const Batch& batch, const QString& image, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Stopped&) {
    return false;
  } catch (const FileError& error) {
    batch.onFailure(error.what());
  } catch (const std::exception& error) {
    batch.onFailure(FileError(image, error.what()).what());
  }
  return false;
}

int forEachImage(const Batch& batch, const std::function<void(int)>& work) {
  std::mutex mutex;
  int done = 0;
  int failed = 0;
  std::atomic<int> next = 0;
  std::vector<int> large;
  const Batch guarded{.images = {}, .onFailure = [&](const QString& problem) {
                        const std::scoped_lock lock(mutex);
                        ++failed;
                        batch.onFailure(problem);
                      }};
  const auto workOn = [&](int index) {
    attempt(guarded, batch.images[index], [&] { work(index); });
    const std::scoped_lock lock(mutex);
    if (batch.progress) {
      batch.progress(static_cast<double>(++done) / countOf(batch.images));
    }
  };
  const auto serve = [&] {
    for (int index = next++; index < countOf(batch.images) && !batch.stop.stop_requested(); index = next++) {
      if (isSmall(batch.images[index])) {
        workOn(index);
      } else {
        const std::scoped_lock lock(mutex);
        large.push_back(index);
      }
    }
  };
  {
    std::vector<std::jthread> threads(std::clamp(countOf(batch.images), 1, std::max(cv::getNumThreads(), 1)) - 1);
    std::ranges::generate(threads, [&serve] { return std::jthread(serve); });
    serve();
  }
  std::ranges::sort(large);
  for (const int index : large) {
    throwIfStopped(batch.stop);
    workOn(index);
  }
  throwIfStopped(batch.stop);
  return failed;
}

QStringList outputsFor(const QStringList& images, const QString& folder, const OutputFormat& format) {
  QSet<QString> inputs;
  for (const QString& image : images) {
    inputs << QFileInfo(image).canonicalFilePath();
  }
  QHash<QString, QString> sources;
  QStringList outputs;
  for (const QString& image : images) {
    // An annotation is named as the window would look for it.
    const QString name = (QString(format.suffix) == kAnnotationSuffix ? QFileInfo(image).fileName()
                                                                      : QFileInfo(image).completeBaseName()) +
                         format.suffix;
    const QFileInfo output(outputs.emplace_back(QDir(folder).filePath(name)));
    if (output.exists() && inputs.contains(output.canonicalFilePath())) {
      throw FileError(output.filePath(), FileError::tr("this is an input; choose another folder for the output"));
    }
    // Many disks do not tell capitals apart.
    if (const QString other = std::exchange(sources[name.toCaseFolded()], image); !other.isEmpty()) {
      throw FileError(output.filePath(), FileError::tr("both %1 and %2 would be written to it").arg(other, image));
    }
  }
  return outputs;
}

int renameClass(const Batch& batch, const std::string& from, const std::string& to) {
  return forEachImage(batch, [&](int index) {
    revise(batch.images[index], [&](Annotation& annotation) {
      const QString path = annotationPathOf(batch.images[index]);
      if (!QFileInfo::exists(path)) {
        return false;
      }
      annotation = readAnnotation(path);
      if (annotation.setup.classNamed(from) == nullptr) {
        return false;
      }
      require(annotation.setup.classNamed(to) == nullptr, FileError::tr("it has a class of the new name already"));
      annotation.setup.renameClass(from, to);
      for (Curve& curve : annotation.curves) {
        curve.label = curve.label == from ? to : curve.label;
      }
      for (auto& [slice, state] : annotation.slices) {
        state.taught = state.taught.renamed(from, to);
      }
      return true;
    });
  });
}

int applyToUntouched(const Batch& batch, const SavedModel& model) {
  return forEachImage(batch, [&](int index) {
    revise(batch.images[index], [&](Annotation& annotation) {
      const std::shared_ptr<const ImageFile> image = openImage(batch.images[index]);
      annotation = annotationOf(*image);
      offerModel(annotation, model);
      if (!annotation.markedSlices().empty() || annotation.isCurrent(0)) {
        return false;
      }
      Pipeline pipeline;
      catchUp(annotation, *image, {.slices = {0}, .stop = batch.stop}, pipeline);
      annotation.imageChecksum = checksumOf(*image, annotation.imageChecksum);
      return true;
    });
  });
}

QString FolderReport::text() const {
  return FileError::tr(
             "Exported %1 images, with %2. Not done, and left out: %3. Failed: %4. %5 lists each image's state.")
      .arg(written)
      .arg(curves.counts())
      .arg(left)
      .arg(failed)
      .arg(QFileInfo(statesFile).fileName());
}

FolderReport exportFolder(const Batch& batch, const FolderExport& request) {
  const OutputFormat& format = request.format;
  const bool isListing = format.write == nullptr;
  const bool isNamed = isListing && request.output.endsWith(format.suffix, Qt::CaseInsensitive);
  const QString single = isNamed ? request.output : QDir(request.output).filePath(format.listing.name);
  const QStringList outputs = isListing ? QStringList() : outputsFor(batch.images, request.output, format);
  makeFolder(isNamed ? QFileInfo(single).absolutePath() : request.output);
  FolderReport report{.statesFile =
                          isNamed ? siblingOf(single, "-states.csv") : QDir(request.output).filePath("states.csv")};

  // One image at a time, so that a listing is written in order and is never held whole.
  AtomicFile listing(single);
  if (isListing) {
    listing.append(format.listing.head);
  }
  QByteArray states =
      "\xEF\xBB\xBF"
      "image,state,exported,drawn,accepted,proposed\r\n";
  Pipeline pipeline;
  Exporter exporter(format, request.options, pipeline, batch.stop);
  for (int index = 0; index < countOf(batch.images); ++index) {
    const QString& path = batch.images[index];
    QString state = "unreadable";
    std::optional<ExportReport> part;
    QByteArray rows;
    const bool hasWorked = attempt(batch, path, [&] {
      const QString saved = annotationPathOf(path);
      const WorkState found = QFileInfo::exists(saved) ? skimAnnotation(saved).second.state : WorkState::Untouched;
      state = kWorkStateNames[static_cast<int>(found)];
      if (request.onlyDone && found != WorkState::Done) {
        ++report.left;
        return;
      }
      const std::shared_ptr<const ImageFile> image = openImage(path);
      Annotation annotation = annotationOf(*image);
      offerModel(annotation, request.model);
      ExportReport own;
      if (isListing) {
        rows = exporter.rowsOf(single, std::move(annotation), *image, own);
      } else {
        refuseToOverwrite(outputs[index], {saved});
        own = exporter.write(outputs[index], std::move(annotation), *image);
      }
      report.curves += part.emplace(own);
      ++report.written;
    });
    throwIfStopped(batch.stop);
    report.failed += hasWorked ? 0 : 1;
    if (isListing) {
      listing.append(rows);
    }
    const QString counts =
        part ? QString("yes,%1,%2,%3").arg(part->drawn).arg(part->accepted).arg(part->proposed) : "no,,,";
    states += csvText(QFileInfo(path).fileName()) + ',' + state.toLatin1() + ',' + counts.toLatin1() + "\r\n";
    if (batch.progress) {
      batch.progress((index + 1.0) / countOf(batch.images));
    }
  }
  if (isListing) {
    listing.append(format.listing.tail);
    listing.commit();
  }
  writeAtomically(report.statesFile, states);
  return report;
}

}  // namespace limn
