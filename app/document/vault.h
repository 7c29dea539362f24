#pragma once

#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <memory>

namespace limn {

// What Limn keeps about one annotation file, in its own folder.
class Vault {
 public:
  static constexpr int kKeptOpenings = 10;

  struct Version {
    QString path;
    QDateTime time;
    bool isFromOutside;  // Another program wrote it. These are kept for good.
  };

  explicit Vault(const QString& annotationPath);

  bool operator==(const Vault&) const = default;

  // Null if another has it.
  [[nodiscard]] std::unique_ptr<QLockFile> lock() const;
  // The user's latest work, for as long as the annotation file may lack any of it.
  [[nodiscard]] QString recoveryPath() const { return folder_.filePath("recovery.limn.json"); }

  // Throws FileError.
  void keepVersion(const QByteArray& text, bool isFromOutside) const;
  // Newest first.
  [[nodiscard]] std::vector<Version> versions() const;

 private:
  QDir folder_;
};

}  // namespace limn
