#include "app/jobs/saved_file.h"

#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"
#include "app/formats/files.h"
#include "app/formats/model_store.h"

namespace limn {

SavedFile::SavedFile(QString path, std::shared_ptr<const ImageFile> image, QByteArray digest, bool isChosen)
    : path_(std::move(path)),
      vault_(path_),
      image_(std::move(image)),
      digest_(std::move(digest)),
      isChosen_(isChosen) {}

void SavedFile::backUp() const {
  vault_.setAncestors({digest_});
  vault_.keepVersion(QFileInfo::exists(path_) ? contentsOf(path_) : annotationText(path_, blankAnnotation(*image_)),
                     Vault::Source::Opening);
}

SavedFile::Outcome SavedFile::save(const Annotation& annotation, bool holdsOwnWork) {
  if (!QFileInfo::exists(path_) && !QFileInfo::exists(image_->path) &&
      QFileInfo(path_).dir() == QFileInfo(image_->path).dir()) {
    // An unmounted drive leaves an empty folder behind, which is no place for the work.
    throw FileError(path_, FileError::tr("the image is no longer in this folder"));
  }
  Outcome outcome{.keptOutsideVersion = QFileInfo(path_).size() > 0 && digestOfFile(path_) != digest_};
  if (outcome.keptOutsideVersion) {
    if (!holdsOwnWork) {
      return {};
    }
    keepOutsideVersion();
  }
  const auto note = [&outcome](const auto& write) {
    try {
      write();
    } catch (const FileError& error) {
      outcome.backupProblem = error.what();
    }
  };
  // A crash leaves the old file or the new one, and the recovery file continues either.
  digest_ = overwriteAnnotation(path_, annotation, [&](const QByteArray& next) {
    note([&] { vault_.setAncestors({digest_, next}); });
    note([&] { ModelStore::beside(path_).keep(annotation.setup.models()); });
  });
  note([this] { tellImage(); });
  return outcome;
}

void SavedFile::keepOutsideVersion() {
  const QByteArray found = contentsOf(path_);
  requireReplaceable(path_, [this] { std::ignore = fittedTo(*image_, readAnnotation(path_), path_); });
  if (digestOf(found) != keptDigest_) {
    vault_.keepVersion(found, Vault::Source::Outside);
    keptDigest_ = digestOf(found);
  }
}

void SavedFile::tellImage() const {
  const QString beside = image_->path + kAnnotationSuffix;
  if (const Vault usual(beside); usual == vault_) {
    usual.forgetSuccessor();
  } else if (isChosen_ || !QFileInfo::exists(beside)) {
    usual.setSuccessor(path_);
  }
}

}  // namespace limn
