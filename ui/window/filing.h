#pragma once

#include "app/images/samples.h"
#include "app/jobs/save_queue.h"
#include "ui/window/workbench.h"

namespace limn {

// Opening, saving and exporting, with the questions that they raise. Files are read and written in
// the background.
class Filing : public QObject {
  Q_OBJECT

 public:
  using Then = std::function<void()>;

  Filing(QWidget& window, Workbench& workbench);

  void askToOpen();
  void open(const QString& path);
  void openSample(Sample sample);
  void save(const Then& then = {});
  void saveAs(const Then& then = {});
  void askToExport();

  // Runs `then` once no work would be lost by leaving the document, if the user lets it come to that.
  void whenSafeToLeave(const Then& then);
  [[nodiscard]] bool isBusy() const { return isOpening_ || saves_.isBusy() || !waitingExports_.isEmpty(); }

 Q_SIGNALS:
  void announced(const QString& message);

 private:
  void load(const std::function<QString()>& findFile);
  void saveTo(const QString& path, const Then& then);
  void writeWaitingExports();

  QWidget& window_;
  Workbench& workbench_;
  QStringList waitingExports_;  // Until the curves reflect the last stroke.
  Then afterExports_;
  bool isOpening_ = false;
  SaveQueue saves_;
  Mailbox opener_;
};

}  // namespace limn
