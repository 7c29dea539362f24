#include "ui/window/filing.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>

#include "app/document/edits.h"
#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"
#include "app/formats/files.h"
#include "app/formats/json.h"
#include "app/images/image_file.h"
#include "ui/panels/dialogs.h"

namespace limn {

namespace {

QString textOf(const QDateTime& time) { return time.toString("yyyy-MM-dd HH:mm:ss"); }

QString nameOf(const Vault::Version& version) {
  const QString name = version.source == Vault::Source::Opening   ? Filing::tr("As opened %1")
                       : version.source == Vault::Source::Outside ? Filing::tr("The version from outside, found %1")
                                                                  : Filing::tr("Your unsaved work, found %1");
  return name.arg(textOf(version.time));
}

}  // namespace

Filing::Filing(QWidget& window, Workbench& workbench)
    : window_(window), workbench_(workbench), arrival_([this] {
        return departures_ > 0 || workbench_.isDrawing() || (keeper_ && workbench_.document()->isEditing());
      }) {
  connect(&opener_, &Mailbox::failed, this, [this](const QString& reason) {
    isOpening_ = false;
    Q_EMIT announced({});
    showProblem(&window_, tr("The file could not be opened."), reason);
  });
}

void Filing::open(const Opening& opening) {
  leaveFor([opening] { return opening; });
}

void Filing::openSample(Sample sample) {
  leaveFor([sample] { return Opening{sampleFile(sample)}; });
}

void Filing::leaveFor(const FindFile& findFile) {
  opener_.post({});
  arrival_.await({});
  isOpening_ = false;
  whenSafeToLeave([this, findFile, request = ++requests_] {
    if (request == requests_) {
      load(findFile);
    }
  });
}

void Filing::load(const FindFile& findFile) {
  const auto state = [this] { return keeper_ ? keeper_->changes() : 0; };
  isOpening_ = true;
  Q_EMIT announced(tr("Opening…"));
  opener_.post([=, this, agreed = state()](const std::stop_token& stop) {
    const Opening opening = findFile();
    Then finish;
    try {
      finish = [=, this, opened = std::make_shared<OpenedImage>(openForAnnotating(opening, stop))] {
        // If the user drew on while the file was being read, that must be saved first.
        state() == agreed ? install(std::move(*opened), opening)
                          : open({opening.path, opening.movedImage, opened->image, opening.acceptsChangedImage});
      };
    } catch (const MissingImage& error) {
      finish = [this, opening, reason = QString(error.what())] { askToLocate(opening.path, reason); };
    }
    opener_.reply(stop, [this, finish] {
      arrival_.await([this, finish] {
        isOpening_ = false;
        Q_EMIT announced({});
        finish();
      });
    });
  });
}

void Filing::install(OpenedImage opened, const Opening& opening) {
  const Origin origin = opened.origin;
  workbench_.stopWaiting();
  keeper_.reset();
  workbench_.setDocument(std::make_unique<Document>(std::move(opened)));
  Document& document = *workbench_.document();
  keeper_ = std::make_unique<Keeper>(document, origin);
  const auto describe = [this, &document] {
    QString name = QFileInfo(document.imagePath()).fileName();
    if (keeper_->path() != document.imagePath() + kAnnotationSuffix) {
      name = tr("%1 with %2").arg(name, QFileInfo(keeper_->path()).fileName());
    }
    window_.setWindowTitle((document.isReadOnly() ? tr("%1 (read-only)").arg(name) : name) + "[*]");
    window_.setWindowModified(!keeper_->isSaved());
  };
  describe();
  connect(keeper_.get(), &Keeper::stateChanged, this, describe);
  connect(keeper_.get(), &Keeper::failed, this, &Filing::reportFailedSave);
  connect(keeper_.get(), &Keeper::backupFailed, this, &Filing::reportFailedBackup);
  connect(keeper_.get(), &Keeper::keptOutsideVersion, this, [this] {
    showProblem(&window_, tr("The annotation file held a version that was not made here."),
                tr("Your work has been saved, and that version is kept under File > Revert."));
  });
  if (const std::optional<Vault::Version>& work = keeper_->rivalWork()) {
    offerRivalWork(*work);
  }
  tellAbout(origin, opening);
}

void Filing::tellAbout(const Origin& origin, const Opening& opening) {
  if (origin.isOfOtherPixels) {
    showOffer(&window_,
              {.text = tr("This image has changed since its annotation was made, so the curves may no longer fit it. "
                          "If you leave the annotation as it is, new work can be saved under another name.") +
                       "\n\n" + QDir::toNativeSeparators(origin.path),
               .accept = tr("Use It Anyway"),
               .decline = tr("Leave It")},
              [this, opening] {
                open({.path = opening.path, .movedImage = opening.movedImage, .acceptsChangedImage = true});
              });
  } else if (!origin.refusal.isEmpty()) {
    showProblem(&window_,
                tr("The image's annotation could not be opened, and will be left as it is. New work can be saved under "
                   "another name."),
                origin.refusal);
  } else if (!origin.missing.isEmpty()) {
    showProblem(&window_, tr("The work on this image was last saved to a file that is not there now."),
                QDir::toNativeSeparators(origin.missing));
  } else if (workbench_.document()->isReadOnly()) {
    showProblem(&window_, tr("This image is open in another Limn, so here it is read-only."),
                tr("To work on a copy, use File > Save As."));
  } else if (origin.isRecovered) {
    Q_EMIT announced(
        tr("Recovered work that had not reached the annotation file. File > Revert has the file as it was."));
  }
}

void Filing::offerRivalWork(const Vault::Version& work) {
  showOffer(&window_,
            {.text = tr("Your work of %1 on this image never reached the annotation file, and that file or the image "
                        "has changed since. The file's version is on show.\n\nWhichever you go on with, the other is "
                        "kept under File > Revert.")
                         .arg(textOf(work.time)),
             .accept = tr("Use My Unsaved Work"),
             .decline = tr("Keep the File's Version")},
            [this, path = work.path] {
              keeper_->disownFile();
              revertTo(path);
            });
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
  if (departures_ == 0 && !troubledFolders_.contains(folder)) {
    troubledFolders_ << folder;
    if (askAboutFailure(QMessageBox::Close) == QMessageBox::Save) {
      askToSaveAs();
    }
  }
}

void Filing::reportFailedBackup(const QString& reason) {
  Q_EMIT announced(tr("No backup: %1").arg(reason));
  if (!std::exchange(hasToldOfBackups_, true)) {
    showProblem(
        &window_,
        tr("Limn could not write a backup in its own folder, or a trained model. It goes on saving your work, but File "
           "> Revert "
           "may lack versions, a crash could cost your last edits, and the model may have to be trained again."),
        reason);
  }
}

void Filing::askToRevert() {
  const std::vector<Vault::Version> versions = keeper_->vault().versions();
  QStringList names;
  for (const Vault::Version& version : versions) {
    names << QString("%1. %2").arg(names.size() + 1).arg(nameOf(version));
  }
  bool chosen = false;
  const QString name = QInputDialog::getItem(
      &window_, tr("Revert"), tr("Go back to this version. Undo returns to the present."), names, 0, false, &chosen);
  if (chosen && !names.isEmpty()) {
    revertTo(versions[names.indexOf(name)].path);
  }
}

void Filing::revertTo(const QString& path) {
  workbench_.document()->applyLarge(
      [path, home = keeper_->path()](const Document& document) {
        // Its models are beside the file that it is a copy of.
        Annotation version = naming(path, [&] { return annotationIn(JsonFile(path), home); });
        version.imageChecksum = {};  // The user has chosen it, even if the image has changed since.
        return limn::revertTo(document, fittedTo(*document.file(), std::move(version), path));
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
  const auto decide = [this, then] {
    const int answer =
        keeper_->isSaved() ? QMessageBox::Discard : askAboutFailure(QMessageBox::Discard | QMessageBox::Cancel);
    const bool triesAgain = answer == QMessageBox::Save
                                ? askToSaveAs()
                                : answer == QMessageBox::Discard && workbench_.document()->isEditing();
    --departures_;
    if (triesAgain) {
      whenSafeToLeave(then);
    } else if (answer == QMessageBox::Discard) {
      then();
    }
  };
  ++departures_;
  workbench_.document()->pendingEdits().afterwards([this, decide] {
    workbench_.stopWaiting();
    // Otherwise a huge image would change for as long as it fills.
    workbench_.rest();
    keeper_->flush(decide);
  });
}

bool Filing::isBusy() const {
  return isLeaving() || (keeper_ && (keeper_->isBusy() || workbench_.document()->isEditing()));
}

}  // namespace limn
