#include "ui/panels/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>

namespace limn {

void showProblem(QWidget* parent, const QString& what, const QString& why) {
  auto* box = new QMessageBox(QMessageBox::Warning, {}, what + "\n\n" + why, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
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
