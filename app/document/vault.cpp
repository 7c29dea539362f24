#include "app/document/vault.h"

#include <QStandardPaths>

#include "app/formats/files.h"

namespace limn {

Vault::Vault(const QString& annotationPath) {
  const QString real = realFolderOf(annotationPath).filePath(QFileInfo(annotationPath).fileName());
  folder_.setPath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/documents/" +
                  digestOf(real.toUtf8()));
  folder_.mkpath(".");
}

void Vault::keepVersion(const QByteArray& text, bool isFromOutside) const {
  std::vector<Version> openings = versions();
  // Names order the versions, whatever the clock does.
  const qint64 time = std::max(QDateTime::currentMSecsSinceEpoch(),
                               openings.empty() ? 0 : openings.front().time.toMSecsSinceEpoch() + 1);
  std::erase_if(openings, [](const Version& version) { return version.isFromOutside; });
  if (!isFromOutside && !openings.empty() && digestOfFile(openings.front().path) == digestOf(text)) {
    return;
  }
  writeAtomically(folder_.filePath(QString("%1-%2.limn.json").arg(time).arg(isFromOutside ? "outside" : "opened")),
                  text);
  for (size_t i = kKeptOpenings - 1; i < openings.size() && !isFromOutside; ++i) {
    QFile::remove(openings[i].path);
  }
}

std::vector<Vault::Version> Vault::versions() const {
  std::vector<Version> found;
  for (const QString& name :
       QDir(folder_.path()).entryList({"*-*.limn.json"}, QDir::Files, QDir::Name | QDir::Reversed)) {
    found.push_back({folder_.filePath(name), QDateTime::fromMSecsSinceEpoch(name.section('-', 0, 0).toLongLong()),
                     name.contains("outside")});
  }
  return found;
}

std::unique_ptr<QLockFile> Vault::lock() const {
  auto file = std::make_unique<QLockFile>(folder_.filePath("lock"));
  file->setStaleLockTime(0);  // Only the death of its holder frees it.
  // If no lock can be made at all, changes from outside are still noticed on saving.
  return file->tryLock(0) || file->error() != QLockFile::LockFailedError ? std::move(file) : nullptr;
}

}  // namespace limn
