#pragma once

#include <QWidget>
#include <functional>

namespace limn {

// Both texts are shown as they are, even if a file's name in them looks like markup.
void showProblem(QWidget* parent, const QString& what, const QString& why);

void showNotes(QWidget* parent, const QString& headline, const QStringList& notes);
[[nodiscard]] bool confirm(QWidget* parent, const QString& question);

struct Offer {
  QString text;
  QString accept;  // The two buttons' labels. Declining is the default, so it must be the safe choice.
  QString decline;
};

// Returns at once, and calls `onAccepted` if the user accepts.
void showOffer(QWidget* parent, const Offer& offer, const std::function<void()>& onAccepted);

struct NameFilter {
  QString description;
  QString suffix;
};

// Asks for a file to write, confirming any overwrite. The name ends in one of the filters'
// suffixes, or is empty if the user cancels.
[[nodiscard]] QString askWhereToWrite(QWidget* parent, const QString& title, const QString& stem,
                                      const QList<NameFilter>& filters);

}  // namespace limn
