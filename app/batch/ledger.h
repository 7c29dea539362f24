#pragma once

#include <QLockFile>
#include <QString>
#include <memory>

namespace limn {

// Lets runs resume, and many processes share one output folder. Beside the outputs, in the folder
// ".limn", each has a lock while it is being made, and afterwards a note of what it was made from.
class Ledger {
 public:
  // `recipe` names all that an output depends on, besides its image.
  Ledger(QString image, QString output, const QByteArray& recipe);

  // Throws FileError if the output was made from another image that is still there.
  void refuseClash() const;
  [[nodiscard]] bool isDone() const;
  // False if another process has it and `waits` is not set.
  [[nodiscard]] bool claim(bool waits);
  void finish() const;

 private:
  [[nodiscard]] QByteArray noteText() const;

  QString image_;
  QString output_;
  QString note_;
  QByteArray entry_;
  std::unique_ptr<QLockFile> lock_;
};

}  // namespace limn
