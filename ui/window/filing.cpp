#include "ui/window/filing.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>

#include "app/document/edits.h"
#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"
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
}

void Filing::open(const Opening& opening) {
  whenSafeToLeave([this, opening] { load([opening] { return opening; }); });
}

void Filing::openSample(Sample sample) {
  whenSafeToLeave([this, sample] { load([sample] { return Opening{sampleFile(sample)}; }); });
}

void Filing::load(const std::function<Opening()>& findFile) {
  const auto state = [this] { return keeper_ ? keeper_->changes() : 0; };
  isOpening_ = true;
  Q_EMIT announced(tr("Opening…"));
  opener_.post([=, this, agreed = state()](const std::stop_token& stop) {
    const Opening opening = findFile();
    Then finish;
    try {
      finish = [=, this, opened = std::make_shared<OpenedImage>(openForAnnotating(opening, stop))] {
        // If the user drew on while the file was being read, that must be saved first.
        state() == agreed && !(keeper_ && workbench_.document()->isEditing()) ? install(std::move(*opened))
                                                                              : open(opening);
      };
    } catch (const MissingImage& error) {
      finish = [this, opening, reason = QString(error.what())] { askToLocate(opening.path, reason); };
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
  workbench_.stopWaiting();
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
      open({annotationPath, image});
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
  workbench_.document()->applyLarge(
      [path = versions[names.indexOf(name)].path](const Document& document) {
        return revertTo(document, fittedTo(*document.file(), readAnnotation(path), path));
      },
      std::numeric_limits<size_t>::max(),
      [this](bool /*changed*/, const QString& error) {
        if (!error.isEmpty()) {
          showProblem(&window_, tr("That version could not be opened."), error);
        }
      });
}

void Filing::whenSafeToLeave(const Then& then) {
  if (!keeper_) {
    then();
    return;
  }
  workbench_.stopWaiting();
  if (workbench_.document()->isEditing()) {
    workbench_.document()->afterEditing([this, then] { whenSafeToLeave(then); });
    return;
  }
  isLeaving_ = true;
  // Otherwise a huge image would change for as long as it fills.
  workbench_.rest();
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
  return isOpening_ || isLeaving_ || (keeper_ && (keeper_->isBusy() || workbench_.document()->isEditing()));
}

}  // namespace limn
