#pragma once

#include <QUndoStack>
#include <set>

#include "app/document/curve_store.h"
#include "app/document/opened_image.h"

namespace limn {

// Numbers the states of all documents. Every edit, an undo too, takes a new and higher one.
using Revision = std::uint64_t;

// One step in a document's history.
struct Edit {
  QString text;
  std::map<Fingerprint, CurvePtr> curves{};  // What each id is to hold; null for nothing.
  std::optional<Setup> setup{};
  bool merges = false;  // A run of these with the same text, such as a drag of a slider, is one step.

  void put(const Curve& curve) { curves[curve.id] = std::make_shared<const Curve>(curve); }
};

// A document at one moment. It is cheap to take, and safe to use on any thread.
struct Frozen {
  Annotation head;  // Without curves.
  Curves curves;

  [[nodiscard]] Annotation annotation() const;
};

// One open image, with its curves and what the user has selected of them.
class Document : public QObject {
  Q_OBJECT

 public:
  using Filter = std::function<bool(const Curve&)>;

  explicit Document(OpenedImage opened);

  [[nodiscard]] const std::shared_ptr<const ImageFile>& image() const { return image_; }
  [[nodiscard]] const QString& imagePath() const { return head_.imagePath; }
  [[nodiscard]] const Picture& picture() const { return picture_; }
  [[nodiscard]] const Setup& setup() const { return head_.setup; }
  [[nodiscard]] const ImageScale& fileScale() const { return fileScale_; }
  [[nodiscard]] Calibration calibration() const;
  [[nodiscard]] Revision revision() const { return revision_; }
  [[nodiscard]] bool curvesAreCurrent() const { return head_.curvesAreCurrent; }
  [[nodiscard]] Frozen freeze(bool withProposals = true) const;

  [[nodiscard]] const CurveStore& kept() const { return kept_; }  // All but the proposals.
  [[nodiscard]] const CurveStore& proposals() const { return proposals_; }
  [[nodiscard]] CurvePtr find(Fingerprint id) const;
  [[nodiscard]] bool isShown(const Curve& curve) const;
  [[nodiscard]] bool isEditable(const Curve& curve) const;
  // The shown curves that enter the box, and some that only come near.
  [[nodiscard]] Curves shownNear(const cv::Rect2d& box) const;
  // Of the shown curves within `radius` that pass the filter; or null.
  [[nodiscard]] CurvePtr nearest(Point point, double radius, const Filter& filter) const;

  // The only way to change it. Returns false if the edit is empty or the document read-only.
  bool apply(Edit edit);
  [[nodiscard]] QUndoStack& history() { return history_; }
  [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }
  void setReadOnly(bool readOnly) { isReadOnly_ = readOnly; }

  // From the engine. These are no edits: they follow from the marks.
  void settle(std::span<const Curve> snapped);
  void replaceProposals(CurveStore proposals);

  [[nodiscard]] Curves selection() const;
  [[nodiscard]] CurvePtr soleSelection() const;  // Null unless just one curve is selected.
  [[nodiscard]] bool isSelected(Fingerprint id) const { return selection_.contains(id); }
  void select(const Curves& curves);
  // The class that new curves get.
  [[nodiscard]] const EdgeClass& currentClass() const;
  void setCurrentClass(const std::string& name);

 Q_SIGNALS:
  void edited(const limn::Curves& put);
  void curvesChanged();  // By an edit or by the engine.
  void selectionChanged();
  void currentClassChanged();
  void refused(const QString& reason);

 private:
  class Command;

  // Afterwards the edit holds what it replaced, and so undoes itself.
  void exchange(Edit& edit);
  CurvePtr exchange(Fingerprint id, const CurvePtr& curve);

  std::shared_ptr<const ImageFile> image_;
  Picture picture_;
  ImageScale fileScale_;
  Annotation head_;
  CurveStore kept_;
  CurveStore proposals_;
  Revision revision_;
  bool isReadOnly_ = false;
  std::set<Fingerprint> selection_;
  std::string currentClass_;
  QUndoStack history_;
};

}  // namespace limn
