#pragma once

#include <QWidget>

#include "ui/canvas/canvas.h"
#include "ui/panels/field_view.h"
#include "ui/panels/flow_controls.h"

class QLabel;

namespace limn {

// Previews the denoised derivative fields of what the canvas shows. It works only while visible.
class DerivativePanel : public QWidget {
  Q_OBJECT

 public:
  explicit DerivativePanel(const Canvas& canvas);

  void setDocument(Document& document);
  [[nodiscard]] QSize sizeHint() const override { return {430, 600}; }

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void restart();
  void show(const FieldPreview& preview);
  void askToExport();
  void exportField(const QString& path);

  QPointer<Document> document_;
  FieldView* view_ = new FieldView;
  FlowControls* controls_ = new FlowControls;
  QLabel* status_;
  QCheckBox* denoiseEdges_;
  PreviewJob job_;
  Mailbox exporter_;
};

}  // namespace limn
