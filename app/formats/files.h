// Reading and writing whole files, with errors that name the file.
#pragma once

#include <QCoreApplication>
#include <QDir>
#include <QFile>

#include "engine/core/error.h"

namespace limn {

class FileError : public Error {
  Q_DECLARE_TR_FUNCTIONS(FileError)

 public:
  FileError(const QString& path, const QString& problem);
};

// Throws unless `file` is an ordinary, readable file with something in it.
void openForReading(QFile& file);

// Empty if it cannot be read.
[[nodiscard]] QByteArray contentsOf(const QString& path);
[[nodiscard]] QByteArray digestOf(const QByteArray& bytes);

// With links resolved, so that ".." in a relative reference leads where the system takes it.
[[nodiscard]] QDir realFolderOf(const QString& path);

// Either the whole new file takes the place of the old, or the old one stays as it was.
void writeAtomically(const QString& path, const QByteArray& bytes);

// Throws if writing to `output` would destroy one of `inputs`, under whatever name.
void refuseToOverwrite(const QString& output, const QStringList& inputs);

}  // namespace limn
