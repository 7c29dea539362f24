#include "app/jobs/keeper.h"

#include "app/formats/annotation_file.h"

namespace limn {
namespace {

constexpr int kDelayMilliseconds = 400;  // Time for the engine to answer, so that one save holds both.

// Returns whether the file held a version from outside, which is now in the vault.
bool saveOver(const QString& path, const Annotation& annotation, const Vault& vault, QByteArray& digest) {
  if (!QFileInfo::exists(path) && !QFileInfo::exists(annotation.imagePath) &&
      QFileInfo(path).dir() == QFileInfo(annotation.imagePath).dir()) {
    // An unmounted drive leaves an empty folder behind, which is no place for the work.
    throw FileError(path, Keeper::tr("the image is no longer in this folder"));
  }
  const QByteArray found = contentsOf(path);
  const bool isFromOutside = QFileInfo(path).size() > 0 && digestOf(found) != digest;
  if (isFromOutside) {
    requireReplaceable(path, annotation.imageSize);
    vault.keepVersion(found, true);
    digest = digestOf(found);
  }
  const QByteArray text = annotationText(path, annotation);
  writeAtomically(path, text);
  digest = digestOf(text);
  return isFromOutside;
}

}  // namespace

Keeper::Keeper(Document& document, const Origin& origin)
    : document_(document),
      path_(origin.path),
      vault_(path_),
      lock_(lock(vault_)),
      digest_(std::make_shared<QByteArray>(origin.digest)) {
  document.setReadOnly(!lock_);
  delay_.setSingleShot(true);
  delay_.setInterval(kDelayMilliseconds);
  connect(&delay_, &QTimer::timeout, this, [this] { saves_.isBusy() ? delay_.start() : save(); });
  connect(&document, &Document::edited, this, [this] {
    writeRecovery();
    noteChange();
  });
  connect(&document, &Document::curvesChanged, this, [this] {
    if (changes_ > 0) {
      noteChange();
    }
  });
  if (!lock_) {
    return;
  }
  const Annotation blank{.imagePath = document.imagePath(), .imageSize = document.image()->size()};
  saves_.add(
      [path = path_, vault = vault_, blank] {
        vault.keepVersion(QFileInfo::exists(path) ? contentsOf(path) : annotationText(path, blank), false);
      },
      [](const QString& /*error*/) {});  // A missing backup does not stand in the way of the work.
  if (origin.isRecovered || origin.imageHasMoved) {
    noteChange();
  }
}

std::unique_ptr<QLockFile> Keeper::lock(const Vault& vault) {
  auto file = std::make_unique<QLockFile>(vault.lockPath());
  file->setStaleLockTime(0);  // Only the death of its holder frees it.
  // If no lock can be made at all, changes from outside are still noticed on saving.
  return file->tryLock(0) || file->error() != QLockFile::LockFailedError ? std::move(file) : nullptr;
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
  recoveries_.add(
      [path = vault_.recoveryPath(), frozen = document_.freeze(false)] {
        writeAtomically(path, annotationText(path, frozen.annotation()));
      },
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
  saves_.add(
      [keptOutside, path = path_, vault = vault_, digest = digest_, frozen = document_.freeze()] {
        *keptOutside = saveOver(path, frozen.annotation(), vault, *digest);
      },
      [this, keptOutside, path = path_, changes = changes_, revision = document_.revision()](const QString& error) {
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
  if (vault.lockPath() != vault_.lockPath() || !lock_) {
    std::unique_ptr<QLockFile> taken = lock(vault);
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
