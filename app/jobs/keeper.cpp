#include "app/jobs/keeper.h"

#include <QElapsedTimer>

#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"

namespace limn {
namespace {

constexpr int kDelayMilliseconds = 400;  // Time for the engine to answer, so that one save holds both.

constexpr int kRestPerSave = 8;  // A huge file is not to be written all the time.

// Returns whether the file held a version from outside, which is now in the vault.
bool saveOver(const QString& path, const Annotation& annotation, const Vault& vault, QByteArray& digest) {
  if (!QFileInfo::exists(path) && !QFileInfo::exists(annotation.imagePath) &&
      QFileInfo(path).dir() == QFileInfo(annotation.imagePath).dir()) {
    // An unmounted drive leaves an empty folder behind, which is no place for the work.
    throw FileError(path, Keeper::tr("the image is no longer in this folder"));
  }
  const bool isFromOutside = QFileInfo(path).size() > 0 && digestOfFile(path) != digest;
  if (isFromOutside) {
    const QByteArray found = contentsOf(path);
    requireReplaceable(path, annotation.imageSize);
    vault.keepVersion(found, true);
    digest = digestOf(found);
  }
  digest = overwriteAnnotation(path, annotation);
  return isFromOutside;
}

Frozen withoutProposals(Frozen frozen) {
  for (auto& [slice, sheet] : frozen.sheets) {
    sheet.proposals = {};
  }
  return frozen;
}

}  // namespace

Keeper::Keeper(Document& document, const Origin& origin)
    : document_(document),
      path_(origin.path),
      vault_(path_),
      lock_(vault_.lock()),
      digest_(std::make_shared<QByteArray>(origin.digest)) {
  document.setReadOnly(!lock_);
  delay_.setSingleShot(true);
  delay_.setInterval(kDelayMilliseconds);
  connect(&delay_, &QTimer::timeout, this, [this] { saves_.isBusy() ? delay_.start() : save(); });
  connect(&document, &Document::edited, this, [this] {
    writeRecovery();
    noteChange();
  });
  // A huge image that was left half answered is saved as it fills, so that it need not start there again.
  const bool resumes = !document.isUntouched() && !document.state().sheet().proposals.areCurrent &&
                       Tiling(document.file()->size).count() > 1;
  connect(&document, &Document::curvesChanged, this, [this, resumes] {
    if (changes_ > 0 || (resumes && lock_)) {
      noteChange();
    }
  });
  if (!lock_) {
    return;
  }
  const Annotation blank = blankAnnotation(*document.file());
  saves_.add(
      [path = path_, vault = vault_, blank] {
        vault.keepVersion(QFileInfo::exists(path) ? contentsOf(path) : annotationText(path, blank), false);
      },
      [](const QString& /*error*/) {});  // A missing backup does not stand in the way of the work.
  if (origin.isRecovered || origin.imageHasMoved) {
    noteChange();
  }
}

void Keeper::noteChange() {
  ++changes_;
  if (!delay_.isActive()) {
    delay_.start();
  }
  Q_EMIT stateChanged();
}

void Keeper::writeRecovery() {
  recoveryIsBehind_ = recoveries_.isBusy();
  if (recoveryIsBehind_) {
    return;
  }
  recoveries_.add([path = vault_.recoveryPath(),
                   frozen = withoutProposals(document_.state())] { overwriteAnnotation(path, frozen.annotation()); },
                  [this](const QString& /*error*/) { catchUp(); });
}

void Keeper::catchUp() {
  if (recoveryIsBehind_) {
    writeRecovery();
  }
}

void Keeper::save() {
  delay_.stop();
  if (!lock_) {
    return;
  }
  const auto keptOutside = std::make_shared<bool>(false);
  QElapsedTimer clock;
  clock.start();
  saves_.add([keptOutside, path = path_, vault = vault_, digest = digest_,
              frozen = document_.state()] { *keptOutside = saveOver(path, frozen.annotation(), vault, *digest); },
             [this, keptOutside, clock, path = path_, changes = changes_,
              revision = document_.revision()](const QString& error) {
               delay_.setInterval(std::max(kDelayMilliseconds, kRestPerSave * static_cast<int>(clock.elapsed())));
               if (path == path_) {
                 finishSave(changes, revision, error);
               }
               if (*keptOutside) {
                 Q_EMIT keptOutsideVersion();
               }
             });
}

void Keeper::finishSave(int changes, Revision revision, const QString& error) {
  failure_ = error;
  if (error.isEmpty()) {
    savedChanges_ = changes;
  }
  if (error.isEmpty() && revision == document_.revision()) {
    recoveryIsBehind_ = false;
    const auto remove = [paths = std::exchange(staleRecoveries_, {}) << vault_.recoveryPath()] {
      for (const QString& path : paths) {
        QFile::remove(path);
      }
    };
    recoveries_.add(remove, [this](const QString& /*error*/) { catchUp(); });
  }
  Q_EMIT stateChanged();
  if (!error.isEmpty()) {
    Q_EMIT failed();
  }
}

bool Keeper::moveTo(const QString& path) {
  const Vault vault(path);
  if (vault != vault_ || !lock_) {
    std::unique_ptr<QLockFile> taken = vault.lock();
    if (!taken) {
      return false;
    }
    staleRecoveries_ << (lock_ ? vault_.recoveryPath() : QString());
    lock_ = std::move(taken);
    vault_ = vault;
    digest_ = std::make_shared<QByteArray>();
  }
  path_ = path;
  document_.setReadOnly(false);
  noteChange();
  save();
  return true;
}

void Keeper::flush(const std::function<void()>& done) {
  if (!isSaved()) {
    save();
  }
  saves_.add([] {},
             [this, done](const QString& /*error*/) {
               recoveries_.add([] {},
                               [this, done](const QString& /*error*/) {
                                 const bool wasBehind = recoveryIsBehind_;
                                 catchUp();
                                 const bool changedMeanwhile = wasBehind || (failure_.isEmpty() && !isSaved());
                                 changedMeanwhile ? flush(done) : done();
                               });
             });
}

}  // namespace limn
