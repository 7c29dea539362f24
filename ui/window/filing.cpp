#include "ui/window/filing.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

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

void Filing::open(const QString& path) {
  whenSafeToLeave([this, path] { load([path] { return path; }); });
}

void Filing::openSample(Sample sample) {
  whenSafeToLeave([this, sample] { load([sample] { return sampleFile(sample); }); });
}

void Filing::load(const std::function<QString()>& findFile) {
  const auto revision = [this] { return workbench_.document() != nullptr ? workbench_.document()->revision() : 0; };
  isOpening_ = true;
  Q_EMIT announced(tr("Opening…"));
  opener_.post([this, findFile, revision, agreed = revision()](const std::stop_token& stop) {
    opener_.reply([this, findFile, stop, revision, agreed, opened = openForAnnotating(findFile(), stop)] {
      if (stop.stop_requested()) {
        return;
      }
      isOpening_ = false;
      Q_EMIT announced({});
      if (revision() != agreed) {  // The user drew on while the file was being read.
        whenSafeToLeave([this, findFile] { load(findFile); });
        return;
      }
      workbench_.setDocument(std::make_unique<Document>(opened));
      if (!opened.refusal.isEmpty()) {
        showProblem(&window_,
                    tr("The image's annotation could not be opened, and will be left as it is. New work can be saved "
                       "under another name."),
                    opened.refusal);
      }
    });
  });
}

void Filing::save(const Then& then) {
  const QString path = workbench_.document()->annotationPath();
  path.isEmpty() ? saveAs(then) : saveTo(path, then);
}

void Filing::saveAs(const Then& then) {
  const QString stem = workbench_.document()->annotation().imagePath + tr(" copy");
  const QString path = askWhereToWrite(&window_, tr("Save As"), stem, {{tr("Limn annotation"), kAnnotationSuffix}});
  if (!path.isEmpty()) {
    saveTo(path, then);
  }
}

void Filing::saveTo(const QString& path, const Then& then) {
  const QPointer<Document> document = workbench_.document();
  const auto annotation = std::make_shared<const Annotation>(document->annotation());
  saves_.add([path, annotation] { writeAnnotation(path, *annotation); },
             [this, path, annotation, document, then](const QString& error) {
               if (!error.isEmpty()) {
                 showProblem(&window_, tr("Your work was not saved. Use Save As to put it elsewhere."), error);
               } else if (document) {
                 document->noteSaved(path, *annotation);
                 Q_EMIT announced(tr("Saved %1").arg(QFileInfo(path).fileName()));
                 if (then) {
                   whenSafeToLeave(then);
                 }
               }
             });
}

void Filing::askToExport() {
  QList<NameFilter> filters;
  for (const OutputFormat& format : outputFormats().first(outputFormats().size() - 1)) {
    filters << NameFilter{QCoreApplication::translate("OutputFormat", format.description), format.suffix};
  }
  const QFileInfo image(workbench_.document()->annotation().imagePath);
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
  const auto annotation = std::make_shared<const Annotation>(workbench_.document()->annotation());
  for (const QString& path : std::exchange(waitingExports_, {})) {
    const auto write = [path, annotation] {
      refuseToOverwrite(path, {annotation->imagePath});
      if (!annotation->curvesAreCurrent) {
        throw FileError(path, tr("the edges could not be computed"));
      }
      outputFormatOf(path).write(path, *annotation);
    };
    saves_.add(write, [this, path, annotation](const QString& error) {
      if (error.isEmpty()) {
        Q_EMIT announced(tr("Exported %1 curves to %2").arg(annotation->curves.size()).arg(QFileInfo(path).fileName()));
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
  if (saves_.isBusy()) {
    saves_.add([] {}, [this, then](const QString& /*error*/) { whenSafeToLeave(then); });
    return;
  }
  const Document* document = workbench_.document();
  if (document == nullptr || !document->isModified()) {
    then();
    return;
  }
  QMessageBox question(QMessageBox::Question, {},
                       tr("Save your work on %1?").arg(QFileInfo(document->annotation().imagePath).fileName()),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  question.setTextFormat(Qt::PlainText);
  const int answer = question.exec();
  if (answer == QMessageBox::Save) {
    save(then);
  } else if (answer == QMessageBox::Discard) {
    then();
  }
}

}  // namespace limn
