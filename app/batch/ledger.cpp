#include "app/batch/ledger.h"

#include <QDateTime>
#include <QDir>

#include "app/formats/files.h"

namespace limn {
namespace {

// On this machine the death of its holder frees a lock. One from another is given up on after this.
constexpr int kStaleMilliseconds = 15 * 60 * 1000;

}  // namespace

Ledger::Ledger(QString image, QString output, const QByteArray& recipe)
    : image_(std::move(image)),
      output_(std::move(output)),
      note_(QFileInfo(output_).dir().filePath(".limn/" + QFileInfo(output_).fileName() + ".done")) {
  const QFileInfo source(image_);
  entry_ = QByteArrayList{recipe, QByteArray::number(source.size()),
                          QByteArray::number(source.lastModified().toSecsSinceEpoch()),
                          referenceTo(image_, output_).toUtf8()}
               .join(' ');
}

void Ledger::refuseClash() const {
  const QString earlier = QString::fromUtf8(contentsOf(note_)).section(' ', 4);
  const QFileInfo source(realFolderOf(output_).filePath(earlier));
  if (source.isFile() && QFileInfo::exists(output_) && source != QFileInfo(image_)) {
    throw FileError(output_, FileError::tr("it holds the result for %1, and would be replaced by that for %2")
                                 .arg(source.canonicalFilePath(), image_));
  }
}

bool Ledger::isDone() const { return QFileInfo::exists(output_) && contentsOf(note_) == noteText(); }

bool Ledger::claim(bool waits) {
  QFileInfo(note_).dir().mkpath(".");
  lock_ = std::make_unique<QLockFile>(siblingOf(note_, ".lock"));
  lock_->setStaleLockTime(kStaleMilliseconds);
  if (lock_->tryLock(waits ? -1 : 0)) {
    return true;
  }
  if (lock_->error() != QLockFile::LockFailedError) {
    throw FileError(output_, FileError::tr("cannot write in its folder"));
  }
  return false;
}

void Ledger::finish() const { writeAtomically(note_, noteText()); }

QByteArray Ledger::noteText() const { return QByteArray::number(QFileInfo(output_).size()) + ' ' + entry_; }

}  // namespace limn
