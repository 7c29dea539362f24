#pragma once

#include <QMessageBox>
#include <QSet>

#include "app/images/samples.h"
#include "app/jobs/keeper.h"
#include "app/jobs/mailbox.h"
#include "ui/window/workbench.h"

namespace limn {

// Opening and saving, with the questions that they raise. Files are read and written in the background.
class Filing : public QObject {
  Q_OBJECT

 public:
  using Then = std::function<void()>;

  Filing(QWidget& window, Workbench& workbench);

  void open(const Opening& opening);
  void openSample(Sample sample);
  void save();
  // False if the user cancels.
  bool askToSaveAs();
  void askToRevert();
  // Of the open document.
  [[nodiscard]] const QString& annotationPath() const { return keeper_->path(); }

  // Runs `then` once no work would be lost by leaving the document, if the user lets it come to that.
  void whenSafeToLeave(const Then& then);
  [[nodiscard]] bool isBusy() const;

 Q_SIGNALS:
  void announced(const QString& message);

 private:
  void load(const std::function<Opening()>& findFile);
  void install(OpenedImage opened);
  void askToLocate(const QString& annotationPath, const QString& reason);
  int askAboutFailure(QMessageBox::StandardButtons others);
  void reportFailedSave();

  QWidget& window_;
  Workbench& workbench_;
  std::unique_ptr<Keeper> keeper_;
  QSet<QString> troubledFolders_;  // Where the user has already been told that saving fails.
  bool isLeaving_ = false;
  bool isOpening_ = false;
  Mailbox opener_;
};

}  // namespace limn
