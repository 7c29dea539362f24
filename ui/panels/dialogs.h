#pragma once

#include <QWidget>

namespace limn {

// Both texts are shown as they are, even if a file's name in them looks like markup.
void showProblem(QWidget* parent, const QString& what, const QString& why);

void showNotes(QWidget* parent, const QString& headline, const QStringList& notes);
[[nodiscard]] bool confirm(QWidget* parent, const QString& question);

struct NameFilter {
  QString description;
  QString suffix;
};

// Asks for a file to write, confirming any overwrite. The name ends in one of the filters'
// suffixes, or is empty if the user cancels.
[[nodiscard]] QString askWhereToWrite(QWidget* parent, const QString& title, const QString& stem,
                                      const QList<NameFilter>& filters);

}  // namespace limn
