#include "app/cli/input.h"

#include <unistd.h>

#include <QFile>
#include <QProcess>
#include <QScopeGuard>

namespace limn {

std::shared_ptr<const ImageFile> openImageQuietly(const QString& path) {
  QFile nowhere(QProcess::nullDevice());
  const int usual = dup(STDERR_FILENO);
  const auto restore = qScopeGuard([usual] {
    dup2(usual, STDERR_FILENO);
    close(usual);
  });
  if (nowhere.open(QIODevice::WriteOnly)) {
    dup2(nowhere.handle(), STDERR_FILENO);
  }
  return openImage(path);
}

}  // namespace limn
