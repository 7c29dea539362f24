#pragma once

#include <QLockFile>
#include <QTimer>

#include "app/document/document.h"
#include "app/document/vault.h"
#include "app/jobs/save_queue.h"

namespace limn {

// Saves a document as it is edited. Each edit goes at once to a recovery file in Limn's own folder,
// without the proposals, and soon after to the annotation file. Until the first edit it writes
// nothing beside the user's data. It makes the document read-only if another Limn has it open.
class Keeper : public QObject {
  Q_OBJECT

 public:
  Keeper(Document& document, const Origin& origin);

  [[nodiscard]] const QString& path() const { return path_; }
  [[nodiscard]] const Vault& vault() const { return vault_; }
  [[nodiscard]] int changes() const { return changes_; }
  [[nodiscard]] bool isSaved() const { return savedChanges_ == changes_; }
  [[nodiscard]] bool isBusy() const { return saves_.isBusy() || recoveries_.isBusy() || delay_.isActive(); }
  // Why the last save failed; empty if it did not.
  [[nodiscard]] const QString& failure() const { return failure_; }

  // Saves at once, even if nothing has changed.
  void save();
  // From now on the document is kept in that file. False if another Limn has it open.
  bool moveTo(const QString& path);
  // Calls `done` once all that can be saved has been.
  void flush(const std::function<void()>& done);

 Q_SIGNALS:
  void stateChanged();
  void failed();
  void keptOutsideVersion();

 private:
  void noteChange();
  // One is written at a time; edits in the meantime wait for the next.
  void writeRecovery();
  void catchUp();
  void finishSave(int changes, Revision revision, const QString& error);

  Document& document_;
  QString path_;
  Vault vault_;
  std::unique_ptr<QLockFile> lock_;
  std::shared_ptr<QByteArray> digest_;  // Of the file as Limn last knew it. Only saves_ touches it.
  QStringList staleRecoveries_;         // Of the files that the document has been moved from.
  int changes_ = 0;
  int savedChanges_ = 0;
  bool recoveryIsBehind_ = false;
  QString failure_;
  QTimer delay_;
  SaveQueue recoveries_;
  SaveQueue saves_;
};

}  // namespace limn
