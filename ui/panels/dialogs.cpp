#include "ui/panels/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace limn {
namespace {

// It deletes itself once it is closed.
QMessageBox* newMessage(QWidget* parent, QMessageBox::Icon icon, const QString& text,
                        QMessageBox::StandardButtons buttons = QMessageBox::Ok) {
  auto* box = new QMessageBox(icon, {}, text, buttons, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  return box;
}

}  // namespace

void showProblem(QWidget* parent, const QString& what, const QString& why) {
  newMessage(parent, QMessageBox::Warning, what + "\n\n" + why)->open();
}

void showNotes(QWidget* parent, const QString& headline, const QStringList& notes) {
  constexpr int kMostNotes = 15;
  newMessage(parent, QMessageBox::Information,
             headline + "\n\n" + notes.mid(0, kMostNotes).join('\n') + (notes.size() > kMostNotes ? "\n…" : ""))
      ->open();
}

bool confirm(QWidget* parent, const QString& question) {
  QMessageBox box(QMessageBox::Question, {}, question, QMessageBox::Yes | QMessageBox::No, parent);
  box.setTextFormat(Qt::PlainText);
  return box.exec() == QMessageBox::Yes;
}

void showOffer(QWidget* parent, const Offer& offer, const std::function<void()>& onAccepted) {
  QMessageBox* box = newMessage(parent, QMessageBox::Question, offer.text, QMessageBox::Yes | QMessageBox::No);
  box->button(QMessageBox::Yes)->setText(offer.accept);
  box->button(QMessageBox::No)->setText(offer.decline);
  box->setDefaultButton(QMessageBox::No);
  QObject::connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, parent, onAccepted);
  box->open();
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
