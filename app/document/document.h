#pragma once

#include <QUndoStack>

#include "app/document/opened_image.h"
#include "engine/pipeline/snapshot.h"

namespace limn {

// Numbers the states of all documents. Every change, an undo too, takes a new and higher one.
using Revision = std::uint64_t;

// One open image with its marks, its settings and the curves on show.
class Document : public QObject {
  Q_OBJECT

 public:
  explicit Document(OpenedImage opened);

  [[nodiscard]] const std::shared_ptr<const TileSource>& image() const { return image_; }
  [[nodiscard]] const Picture& picture() const { return picture_; }
  [[nodiscard]] const Annotation& annotation() const { return annotation_; }
  [[nodiscard]] const QString& annotationPath() const { return annotationPath_; }
  [[nodiscard]] Revision revision() const { return revision_; }
  [[nodiscard]] Snapshot snapshot() const;
  [[nodiscard]] QUndoStack& history() { return history_; }

  // Each of these is one step in the history.
  void addMark(Mark mark);
  void eraseMarks(const std::vector<int>& indices);
  void setSensitivity(double sensitivity);
  void setDenoising(bool denoise);

  // Takes the engine's curves for a revision, unless as new ones are already on show.
  void showCurves(Revision revision, std::vector<Curve> curves);

  [[nodiscard]] bool isModified() const;
  void noteSaved(const QString& path, const Annotation& saved);

 Q_SIGNALS:
  void edited();  // The marks or the settings.
  void curvesChanged();
  void saved();

 private:
  class ChangeMarks;
  class ChangeSettings;

  void finishEdit();
  void dropOrphanedCurves();

  std::shared_ptr<const TileSource> image_;
  Picture picture_;
  Annotation annotation_;
  QString annotationPath_;
  std::vector<Mark> savedMarks_;
  Settings savedSettings_;
  Revision revision_;
  Revision curvesRevision_;
  QUndoStack history_;
};

}  // namespace limn
