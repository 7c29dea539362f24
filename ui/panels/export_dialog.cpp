#include "ui/panels/export_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

#include "app/formats/files.h"
#include "ui/panels/dialogs.h"

namespace limn {
namespace {

class ExportDialog : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(ExportDialog)

 public:
  // Without a document it is for a folder.
  ExportDialog(QWidget* parent, const QString& proposal, const Document* document)
      : QDialog(parent), document_(document) {
    setWindowTitle(document != nullptr ? tr("Export") : tr("Export All"));
    setObjectName("export-dialog");
    for (const OutputFormat& some : outputFormats().first(outputFormats().size() - 1)) {
      format_->addItem(
          QString("%1 (%2)").arg(QCoreApplication::translate("OutputFormat", some.description), some.suffix));
    }
    format_->setMaxVisibleItems(format_->count());
    format_->setCurrentIndex(std::clamp(QSettings().value("exportFormat").toInt(), 0, format_->count() - 1));
    path_->setText(QDir::toNativeSeparators(proposal + (document != nullptr ? format().suffix : "")));
    path_->setMinimumWidth(420);
    path_->setAccessibleName(document != nullptr ? tr("File") : tr("Folder"));
    width_->setRange(1, ExportOptions::kWidestLine);
    width_->setSuffix(tr(" px"));
    withProposals_->setChecked(true);
    layOut();
    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::followFormat);
    followFormat();
  }

  [[nodiscard]] ExportChoice choice() const {
    ExportOptions options{.withProposals = withProposals_->isChecked() || !withProposals_->isEnabled(),
                          .onlyChecked = onlyChecked_->isChecked() && onlyChecked_->isEnabled(),
                          .inPixels = inPixels_->isChecked(),
                          .width = width_->value(),
                          .inverted = inverted_->isChecked(),
                          .overwrite = overwrite_->isChecked()};
    if (document_ != nullptr && !(allSlices_->isChecked() && allSlices_->isEnabled())) {
      options.slice = document_->slice();
    }
    return {.path = path(), .format = &format(), .options = options, .onlyDone = !unfinished_->isChecked()};
  }

  void accept() override {
    followName();
    // Within a folder nothing is replaced but Limn's own results, and a GeoPackage keeps its other layers.
    const QFileInfo target(path());
    const QString question = QString(format().suffix) == ".gpkg" ? tr("%1 exists. Replace its layer of edges?")
                                                                 : tr("%1 exists. Replace it?");
    if (!path_->text().trimmed().isEmpty() && (!target.isFile() || confirm(this, question.arg(target.fileName())))) {
      QSettings().setValue("exportFormat", format_->currentIndex());
      QDialog::accept();
    }
  }

 private:
  [[nodiscard]] const OutputFormat& format() const { return outputFormats()[format_->currentIndex()]; }
  [[nodiscard]] QString path() const {
    return base_.absoluteFilePath(QDir::fromNativeSeparators(path_->text().trimmed()));
  }

  void layOut() {
    base_ = QFileInfo(path_->text()).absoluteDir();
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, &ExportDialog::browse);
    auto* place = new QHBoxLayout;
    place->addWidget(path_, 1);
    place->addWidget(browse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Export"));
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->addRow(tr("&Format:"), format_);
    form->addRow(document_ != nullptr ? tr("File:") : tr("Folder:"), place);
    form->addRow(tr("Line &width:"), width_);
    for (QCheckBox* box : {withProposals_, onlyChecked_, inverted_, inPixels_, allSlices_, unfinished_, overwrite_}) {
      form->addRow({}, box);
    }
    form->addRow(buttons);
    form->setRowVisible(inPixels_, document_ == nullptr || document_->calibration() != Calibration());
    form->setRowVisible(allSlices_, document_ != nullptr && document_->sliceCount() > 1);
    form->setRowVisible(unfinished_, document_ == nullptr);
    form->setRowVisible(overwrite_, document_ == nullptr);
    allSlices_->setChecked(true);
    setTabOrder(path_, browse);
    setTabOrder(browse, width_);
  }

  void followFormat() {
    const QString name = format().name;
    const bool isMap = name == "probability" || name == "soft";
    width_->setEnabled(name == "mask" || name == "classes" || name == "overlay" || name == "svg");
    inverted_->setEnabled(name == "mask");
    withProposals_->setEnabled(!isMap);
    onlyChecked_->setEnabled(!isMap);
    allSlices_->setEnabled((format().holds & OutputFormat::Slices) != 0);
    if (document_ != nullptr && !fits(format())) {
      path_->setText(QDir::toNativeSeparators(siblingOf(path(), format().suffix)));
    }
  }

  [[nodiscard]] bool fits(const OutputFormat& some) const {
    return path().endsWith(some.suffix, Qt::CaseInsensitive) ||
           (path().endsWith(".tiff", Qt::CaseInsensitive) && QString(some.suffix) == ".tif");
  }

  // A suffix that the user has typed chooses the format.
  void followName() {
    int best = -1;
    for (int index = 0; index < format_->count() && !fits(format()); ++index) {
      if (fits(outputFormats()[index]) && (best < 0 || QString(outputFormats()[index].name) == format().name)) {
        best = index;
      }
    }
    if (best >= 0) {
      format_->setCurrentIndex(best);
    } else if (document_ != nullptr && !fits(format())) {
      path_->setText(path_->text().trimmed() + format().suffix);
    }
  }

  void browse() {
    const QString chosen =
        document_ != nullptr ? QFileDialog::getSaveFileName(this, windowTitle(), path(), QString("*") + format().suffix,
                                                            nullptr, QFileDialog::DontConfirmOverwrite)
                             : QFileDialog::getExistingDirectory(this, windowTitle(), base_.path());
    if (!chosen.isEmpty()) {
      path_->setText(QDir::toNativeSeparators(chosen));
    }
  }

  const Document* document_;
  QDir base_;  // For a name with no folder.
  QComboBox* format_ = new QComboBox;
  QLineEdit* path_ = new QLineEdit;
  QSpinBox* width_ = new QSpinBox;
  QCheckBox* withProposals_ = new QCheckBox(tr("Include the &proposals"));
  QCheckBox* onlyChecked_ = new QCheckBox(tr("Only &checked areas"));
  QCheckBox* inverted_ = new QCheckBox(tr("Blac&k on white"));
  QCheckBox* inPixels_ = new QCheckBox(tr("In pi&xels, with no scale or map"));
  QCheckBox* allSlices_ = new QCheckBox(tr("All &slices"));
  QCheckBox* unfinished_ = new QCheckBox(tr("Also the images that are &not done"));
  QCheckBox* overwrite_ = new QCheckBox(tr("&Overwrite files that Limn did not write, or that have been changed"));
};

std::optional<ExportChoice> ask(QWidget* parent, const QString& proposal, const Document* document) {
  ExportDialog dialog(parent, proposal, document);
  return dialog.exec() == QDialog::Accepted ? std::optional(dialog.choice()) : std::nullopt;
}

}  // namespace

std::optional<ExportChoice> askForExport(QWidget* parent, const Document& document, bool isInFolder) {
  // Beside a folder's images, a mask would become one of them.
  const QFileInfo image(document.imagePath());
  return ask(
      parent,
      image.dir().filePath(isInFolder ? "edges/" + image.completeBaseName() : image.completeBaseName() + "-edges"),
      &document);
}

std::optional<ExportChoice> askForFolderExport(QWidget* parent, const QString& folder) {
  return ask(parent, QDir(folder).filePath("edges"), nullptr);
}

}  // namespace limn
