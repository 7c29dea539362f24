#include "ui/panels/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>

namespace limn {
namespace {

void showMessage(QWidget* parent, QMessageBox::Icon icon, const QString& text) {
  auto* box = new QMessageBox(icon, {}, text, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

void showProblem(QWidget* parent, const QString& what, const QString& why) {
  showMessage(parent, QMessageBox::Warning, what + "\n\n" + why);
}

void showNotes(QWidget* parent, const QString& headline, const QStringList& notes) {
  constexpr int kMostNotes = 15;
  showMessage(parent, QMessageBox::Information,
              headline + "\n\n" + notes.mid(0, kMostNotes).join('\n') + (notes.size() > kMostNotes ? "\n…" : ""));
}

bool confirm(QWidget* parent, const QString& question) {
  QMessageBox box(QMessageBox::Question, {}, question, QMessageBox::Yes | QMessageBox::No, parent);
  box.setTextFormat(Qt::PlainText);
  return box.exec() == QMessageBox::Yes;
}

QString askWhereToWrite(QWidget* parent, const QString& title, const QString& stem, const QList<NameFilter>& filters) {
  QStringList labels;
  for (const NameFilter& filter : filters) {
    labels << QString("%1 (*%2)").arg(filter.description, filter.suffix);
  }
  QFileDialog dialog(parent, title, QFileInfo(stem).absolutePath());
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(labels);
  dialog.selectFile(QFileInfo(stem).fileName() + filters.front().suffix);
  while (dialog.exec() == QDialog::Accepted) {
    QString path = dialog.selectedFiles().front();
    if (std::ranges::any_of(
            filters, [&path](const NameFilter& filter) { return path.endsWith(filter.suffix, Qt::CaseInsensitive); })) {
      return path;
    }
    path += filters[std::max<qsizetype>(labels.indexOf(dialog.selectedNameFilter()), 0)].suffix;
    if (!QFileInfo::exists(path)) {
      return path;
    }
    dialog.selectFile(path);  // The dialog has not yet confirmed overwriting this name.
  }
  return {};
}

}  // namespace limn
