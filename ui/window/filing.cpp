#include "ui/window/filing.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

#include "app/document/edits.h"
#include "app/formats/exports.h"
#include "app/formats/files.h"
#include "app/images/image_file.h"
#include "ui/panels/dialogs.h"

namespace limn {

Filing::Filing(QWidget& window, Workbench& workbench) : window_(window), workbench_(workbench) {
  connect(&opener_, &Mailbox::failed, this, [this](const QString& reason) {
    isOpening_ = false;
    Q_EMIT announced({});
    showProblem(&window_, tr("The file could not be opened."), reason);
  });
  connect(&workbench, &Workbench::busyChanged, this, &Filing::writeWaitingExports);
}

void Filing::askToOpen() {
  const QString filter =
      tr("Images and annotations (%1 *%2);;All files (*)").arg(imageNamePatterns().join(' '), kAnnotationSuffix);
  const QString path =
      QFileDialog::getOpenFileName(&window_, tr("Open"), QSettings().value("folder").toString(), filter);
  if (!path.isEmpty()) {
    QSettings().setValue("folder", QFileInfo(path).absolutePath());
    open(path);
  }
}

void Filing::open(const QString& path, const QString& movedImage) {
  whenSafeToLeave([this, path, movedImage] { load([path] { return path; }, movedImage); });
}

void Filing::openSample(Sample sample) {
  whenSafeToLeave([this, sample] { load([sample] { return sampleFile(sample); }, {}); });
}

void Filing::load(const std::function<QString()>& findFile, const QString& movedImage) {
  const auto state = [this] { return keeper_ ? keeper_->changes() : 0; };
  isOpening_ = true;
  Q_EMIT announced(tr("Opening…"));
  opener_.post([=, this, agreed = state()](const std::stop_token& stop) {
    const QString path = findFile();
    Then finish;
    try {
      finish = [=, this, opened = std::make_shared<OpenedImage>(openForAnnotating(path, movedImage, stop))] {
        // If the user drew on while the file was being read, that must be saved first.
        state() == agreed ? install(std::move(*opened)) : open(path, movedImage);
      };
    } catch (const MissingImage& error) {
      finish = [this, path, reason = QString(error.what())] { askToLocate(path, reason); };
    }
    opener_.reply(stop, [this, finish] {
      isOpening_ = false;
      Q_EMIT announced({});
      finish();
    });
  });
}

void Filing::install(OpenedImage opened) {
  const Origin origin = opened.origin;
  keeper_.reset();
  workbench_.setDocument(std::make_unique<Document>(std::move(opened)));
  Document& document = *workbench_.document();
  keeper_ = std::make_unique<Keeper>(document, origin);
  const auto describe = [this, &document] {
    const QString name = QFileInfo(document.imagePath()).fileName();
    window_.setWindowTitle((document.isReadOnly() ? tr("%1 (read-only)").arg(name) : name) + "[*]");
    window_.setWindowModified(!keeper_->isSaved());
  };
  describe();
  connect(keeper_.get(), &Keeper::stateChanged, this, describe);
  connect(keeper_.get(), &Keeper::failed, this, &Filing::reportFailedSave);
  connect(keeper_.get(), &Keeper::keptOutsideVersion, this, [this] {
    showProblem(&window_, tr("The annotation file held a version that was not made here."),
                tr("Your work has been saved, and that version is kept under File > Revert."));
  });
  if (!origin.refusal.isEmpty()) {
    showProblem(&window_,
                tr("The image's annotation could not be opened, and will be left as it is. New work can be saved under "
                   "another name."),
                origin.refusal);
  } else if (document.isReadOnly()) {
    showProblem(&window_, tr("This image is open in another Limn, so here it is read-only."),
                tr("To work on a copy, use File > Save As."));
  } else if (origin.isRecovered) {
    Q_EMIT announced(
        tr("Recovered work that had not reached the annotation file. File > Revert has the file as it was."));
  }
}

void Filing::askToLocate(const QString& annotationPath, const QString& reason) {
  if (confirm(&window_, tr("The annotation's image is not where it was. Look for it?") + "\n\n" + reason)) {
    const QString image =
        QFileDialog::getOpenFileName(&window_, tr("Locate the Image"), QFileInfo(annotationPath).absolutePath());
    if (!image.isEmpty()) {
      open(annotationPath, image);
    }
  }
}

void Filing::save() {
  if (workbench_.document()->isReadOnly()) {
    askToSaveAs();
    return;
  }
  troubledFolders_.remove(QFileInfo(keeper_->path()).absolutePath());
  keeper_->save();
}

bool Filing::askToSaveAs() {
  const QString stem = workbench_.document()->imagePath() + tr(" copy");
  const QString path = askWhereToWrite(&window_, tr("Save As"), stem, {{tr("Limn annotation"), kAnnotationSuffix}});
  if (path.isEmpty()) {
    return false;
  }
  troubledFolders_.remove(QFileInfo(path).absolutePath());
  if (!keeper_->moveTo(path)) {
    showProblem(&window_, tr("That file is open in another Limn."), path);
    return false;
  }
  return true;
}

int Filing::askAboutFailure(QMessageBox::StandardButtons others) {
  QMessageBox box(QMessageBox::Warning, {}, tr("Your work could not be saved.") + "\n\n" + keeper_->failure(),
                  others | QMessageBox::Save, &window_);
  box.setTextFormat(Qt::PlainText);
  box.button(QMessageBox::Save)->setText(tr("Save Elsewhere…"));
  if (QAbstractButton* discard = box.button(QMessageBox::Discard)) {
    discard->setText(tr("Leave It Unsaved"));
  }
  return box.exec();
}

void Filing::reportFailedSave() {
  const QString folder = QFileInfo(keeper_->path()).absolutePath();
  Q_EMIT announced(tr("Not saved: %1").arg(keeper_->failure()));
  if (!isLeaving_ && !troubledFolders_.contains(folder)) {
    troubledFolders_ << folder;
    if (askAboutFailure(QMessageBox::Close) == QMessageBox::Save) {
      askToSaveAs();
    }
  }
}

void Filing::askToRevert() {
  const std::vector<Vault::Version> versions = keeper_->vault().versions();
  QStringList names;
  for (const Vault::Version& version : versions) {
    names << (version.isFromOutside ? tr("%1. The version from outside, found %2") : tr("%1. As opened %2"))
                 .arg(names.size() + 1)
                 .arg(version.time.toString("yyyy-MM-dd HH:mm:ss"));
  }
  bool chosen = false;
  const QString name = QInputDialog::getItem(
      &window_, tr("Revert"), tr("Go back to this version. Undo returns to the present."), names, 0, false, &chosen);
  if (!chosen || names.isEmpty()) {
    return;
  }
  try {
    Document& document = *workbench_.document();
    const QString path = versions[names.indexOf(name)].path;
    Annotation earlier = readAnnotation(path);
    requireSize(earlier, path, document.image()->size());
    fitStrokes(earlier);
    document.apply(revertTo(document, earlier));
  } catch (const Error& error) {
    showProblem(&window_, tr("That version could not be opened."), error.what());
  }
}

void Filing::askToExport() {
  QList<NameFilter> filters;
  for (const OutputFormat& format : outputFormats().first(outputFormats().size() - 1)) {
    filters << NameFilter{QCoreApplication::translate("OutputFormat", format.description), format.suffix};
  }
  const QFileInfo image(workbench_.document()->imagePath());
  const QString path =
      askWhereToWrite(&window_, tr("Export"), image.dir().filePath(image.completeBaseName() + "-edges"), filters);
  if (!path.isEmpty()) {
    waitingExports_ << path;
    writeWaitingExports();
  }
}

void Filing::writeWaitingExports() {
  if (waitingExports_.isEmpty() || workbench_.isBusy()) {
    return;
  }
  const auto frozen = std::make_shared<const Frozen>(workbench_.document()->freeze());
  const bool isCurrent = workbench_.document()->curvesAreCurrent() || workbench_.isPaused();
  for (const QString& path : std::exchange(waitingExports_, {})) {
    const auto write = [path, frozen, isCurrent] {
      refuseToOverwrite(path, {frozen->head.imagePath});
      if (!isCurrent) {
        throw FileError(path, tr("the edges could not be computed"));
      }
      outputFormatOf(path).write(path, frozen->annotation());
    };
    exports_.add(write, [this, path, frozen](const QString& error) {
      if (error.isEmpty()) {
        const auto count = std::ranges::count_if(frozen->curves, &Curve::isEdge);
        Q_EMIT announced(tr("Exported %1 curves to %2").arg(count).arg(QFileInfo(path).fileName()));
      } else {
        showProblem(&window_, tr("Nothing was exported."), error);
      }
    });
  }
  if (const Then then = std::exchange(afterExports_, {})) {
    whenSafeToLeave(then);
  }
}

void Filing::whenSafeToLeave(const Then& then) {
  if (!waitingExports_.isEmpty()) {
    afterExports_ = then;
    return;
  }
  if (!keeper_) {
    then();
    return;
  }
  isLeaving_ = true;
  keeper_->flush([this, then] {
    const int answer =
        keeper_->isSaved() ? QMessageBox::Discard : askAboutFailure(QMessageBox::Discard | QMessageBox::Cancel);
    isLeaving_ = false;
    if (answer == QMessageBox::Discard) {
      then();
    } else if (answer == QMessageBox::Save && askToSaveAs()) {
      whenSafeToLeave(then);
    }
  });
}

bool Filing::isBusy() const {
  return isOpening_ || isLeaving_ || exports_.isBusy() || !waitingExports_.isEmpty() || (keeper_ && keeper_->isBusy());
}

}  // namespace limn
