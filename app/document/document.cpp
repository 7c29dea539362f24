#include "app/document/document.h"

namespace limn {
namespace {

Revision nextRevision() {
  static Revision last = 0;
  return ++last;
}

}  // namespace

Annotation Frozen::annotation() const {
  Annotation whole = head;
  whole.curves.reserve(curves.size());
  for (const CurvePtr& curve : curves) {
    whole.curves.push_back(*curve);
  }
  std::ranges::sort(whole.curves, {}, &Curve::id);
  return whole;
}

class Document::Command final : public QUndoCommand {
 public:
  Command(Document& document, Edit edit) : QUndoCommand(edit.text), document_(document), edit_(std::move(edit)) {}

  void redo() override { document_.exchange(edit_); }
  void undo() override { document_.exchange(edit_); }
  [[nodiscard]] int id() const override { return edit_.merges ? 0 : -1; }
  bool mergeWith(const QUndoCommand* next) override { return next->text() == text(); }

 private:
  Document& document_;  // Owns the history, and so outlives this command.
  Edit edit_;
};

Document::Document(OpenedImage opened)
    : image_(std::move(opened.image)),
      picture_(std::move(opened.picture)),
      fileScale_(std::move(opened.scale)),
      head_(std::move(opened.annotation)),
      revision_(nextRevision()) {
  for (Curve& curve : std::exchange(head_.curves, {})) {
    const Fingerprint id = curve.id;
    exchange(id, std::make_shared<const Curve>(std::move(curve)));
  }
}

Calibration Document::calibration() const {
  return setup().calibration.value_or(fileScale_.measured.value_or(Calibration()));
}

Frozen Document::freeze(bool withProposals) const {
  Frozen frozen{.head = head_, .curves = {}};
  frozen.head.curvesAreCurrent &= withProposals;
  for (const auto& [id, curve] : kept_.all()) {
    frozen.curves.push_back(curve);
  }
  for (auto entry = proposals_.all().begin(); withProposals && entry != proposals_.all().end(); ++entry) {
    frozen.curves.push_back(entry->second);
  }
  return frozen;
}

CurvePtr Document::find(Fingerprint id) const {
  const CurvePtr curve = kept_.find(id);
  return curve ? curve : proposals_.find(id);
}

bool Document::isShown(const Curve& curve) const {
  const EdgeClass* edgeClass = setup().classNamed(curve.label);
  return curve.slice == 0 && (curve.isEdge() ? edgeClass != nullptr && edgeClass->visible : !curve.isDeleted());
}

bool Document::isEditable(const Curve& curve) const {
  return isShown(curve) && (!curve.isEdge() || !setup().classNamed(curve.label)->locked);
}

Curves Document::shownNear(const cv::Rect2d& box) const {
  Curves found;
  proposals_.collect(box, found);
  kept_.collect(box, found);
  std::erase_if(found, [this](const CurvePtr& curve) { return !isShown(*curve); });
  return found;
}

CurvePtr Document::nearest(Point point, double radius, const Filter& filter) const {
  CurvePtr best;
  for (const CurvePtr& curve : shownNear(boundsOf({point}, radius))) {
    if (const double distance = filter(*curve) ? distanceTo(curve->points, point) : INFINITY; distance <= radius) {
      radius = distance;
      best = curve;
    }
  }
  return best;
}

bool Document::apply(Edit edit) {
  if (edit.curves.empty() && (!edit.setup || *edit.setup == setup())) {
    return false;
  }
  if (isReadOnly_) {
    Q_EMIT refused(tr("This image is open in another Limn, so here it is read-only."));
    return false;
  }
  history_.push(new Command(*this, std::move(edit)));
  return true;
}

CurvePtr Document::exchange(Fingerprint id, const CurvePtr& curve) {
  const bool isProposal = curve && curve->state == CurveState::Proposed;
  const CurvePtr oldProposal = proposals_.exchange(id, isProposal ? curve : nullptr);
  const CurvePtr oldKept = kept_.exchange(id, isProposal ? nullptr : curve);
  return oldKept ? oldKept : oldProposal;
}

void Document::exchange(Edit& edit) {
  Curves put;
  for (auto& [id, curve] : edit.curves) {
    if (curve) {
      put.push_back(curve);
    }
    curve = exchange(id, curve);
  }
  if (edit.setup) {
    std::swap(*edit.setup, head_.setup);
  }
  revision_ = nextRevision();
  head_.curvesAreCurrent = false;
  Q_EMIT edited(put);
  Q_EMIT curvesChanged();
}

void Document::settle(std::span<const Curve> snapped) {
  bool changed = false;
  for (const Curve& curve : snapped) {
    if (const CurvePtr stroke = kept_.find(curve.id); stroke && settles(curve, *stroke)) {
      kept_.exchange(curve.id, std::make_shared<const Curve>(curve));
      changed = true;
    }
  }
  if (changed) {
    Q_EMIT curvesChanged();
  }
}

void Document::replaceProposals(CurveStore proposals) {
  proposals_ = std::move(proposals);
  head_.curvesAreCurrent = true;
  Q_EMIT curvesChanged();
}

Curves Document::selection() const {
  Curves curves;
  for (const Fingerprint id : selection_) {
    if (CurvePtr curve = find(id); curve && isShown(*curve)) {
      curves.push_back(std::move(curve));
    }
  }
  return curves;
}

CurvePtr Document::soleSelection() const {
  const Curves curves = selection_.size() == 1 ? selection() : Curves();
  return curves.empty() ? nullptr : curves.front();
}

void Document::select(const Curves& curves) {
  selection_.clear();
  for (const CurvePtr& curve : curves) {
    selection_.insert(curve->id);
  }
  Q_EMIT selectionChanged();
}

const EdgeClass& Document::currentClass() const {
  const EdgeClass* chosen = setup().classNamed(currentClass_);
  return chosen != nullptr ? *chosen : setup().classes.front();
}

void Document::setCurrentClass(const std::string& name) {
  if (std::exchange(currentClass_, name) != name) {
    Q_EMIT currentClassChanged();
  }
}

}  // namespace limn
