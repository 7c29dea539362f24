#pragma once

#include <QWidget>

#include "app/document/document.h"
#include "app/exchange/export.h"

namespace limn {

struct ExportChoice {
  QString path;
  const OutputFormat* format;
  ExportOptions options;
  bool onlyDone = true;
};

// Each confirms any overwriting, and is empty if the user cancels.
[[nodiscard]] std::optional<ExportChoice> askForExport(QWidget* parent, const Document& document, bool isInFolder);
[[nodiscard]] std::optional<ExportChoice> askForFolderExport(QWidget* parent, const QString& folder);

}  // namespace limn
