#include "app/formats/files.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSaveFile>
#include <filesystem>

namespace limn {

FileError::FileError(const QString& path, const QString& problem)
    : Error(QString("%1: %2").arg(QDir::toNativeSeparators(path), problem.simplified()).toStdString()) {}

void openForReading(QFile& file) {
  const QFileInfo info(file);
  if (!info.isFile()) {
    throw FileError(file.fileName(),
                    info.exists() ? FileError::tr("this is not a file") : FileError::tr("there is no such file"));
  }
  if (!file.open(QIODevice::ReadOnly)) {
    throw FileError(file.fileName(), file.errorString());
  }
  if (file.size() == 0) {
    throw FileError(file.fileName(), FileError::tr("the file is empty"));
  }
}

QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray digestOf(const QByteArray& bytes) {
  return QCryptographicHash::hash(bytes, QCryptographicHash::Md5).toHex();
}

QDir realFolderOf(const QString& path) {
  const QDir folder = QFileInfo(path).absoluteDir();
  return folder.exists() ? QDir(folder.canonicalPath()) : folder;
}

void writeAtomically(const QString& path, const QByteArray& bytes) {
  QSaveFile file(path);
  // commit() alone does not notice a failed buffered write, and would leave an empty file.
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() || !file.commit()) {
    throw FileError(path, FileError::tr("cannot write it (%1)").arg(file.errorString()));
  }
}

void refuseToOverwrite(const QString& output, const QStringList& inputs) {
  for (const QString& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(QFile(output).filesystemFileName(), QFile(input).filesystemFileName(), missing)) {
      throw FileError(output, FileError::tr("this is an input; choose another name for the output"));
    }
  }
}

}  // namespace limn
