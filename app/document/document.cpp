#include "app/document/document.h"

#include <map>
#include <unordered_set>

#include "app/formats/built_in_model.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

Revision nextRevision() {
  static Revision last = 0;
  return ++last;
}

}  // namespace

// Puts marks in at their places, or takes them out.
class Document::ChangeMarks final : public QUndoCommand {
 public:
  ChangeMarks(Document& document, const QString& text, std::map<int, Mark> marks, bool adds)
      : QUndoCommand(text), document_(document), marks_(std::move(marks)), adds_(adds) {}

  void redo() override { apply(adds_); }
  void undo() override { apply(!adds_); }

 private:
  void apply(bool add) {
    std::vector<Mark>& marks = document_.annotation_.marks;
    if (add) {
      for (const auto& [index, mark] : marks_) {
        marks.insert(marks.begin() + index, mark);
      }
    } else {
      std::for_each(marks_.rbegin(), marks_.rend(),
                    [&marks](const auto& entry) { marks.erase(marks.begin() + entry.first); });
    }
    document_.finishEdit();
  }

  Document& document_;  // Owns the history, and so outlives this command.
  std::map<int, Mark> marks_;
  bool adds_;
};

// A run of changes with the same text, such as a drag of the slider, is one step.
class Document::ChangeSettings final : public QUndoCommand {
 public:
  ChangeSettings(Document& document, const QString& text, Settings settings)
      : QUndoCommand(text), document_(document), other_(settings) {}

  void redo() override {
    std::swap(document_.annotation_.settings, other_);
    document_.finishEdit();
  }
  void undo() override { redo(); }
  [[nodiscard]] int id() const override { return 0; }
  bool mergeWith(const QUndoCommand* next) override { return next->text() == text(); }

 private:
  Document& document_;
  Settings other_;  // Those that are not in force.
};

Document::Document(OpenedImage opened)
    : image_(std::move(opened.image)),
      picture_(std::move(opened.picture)),
      annotation_(std::move(opened.annotation)),
      annotationPath_(std::move(opened.annotationPath)),
      savedMarks_(annotation_.marks),
      savedSettings_(annotation_.settings),
      revision_(nextRevision()),
      curvesRevision_(annotation_.curvesAreCurrent ? revision_ : revision_ - 1) {}

Snapshot Document::snapshot() const {
  return {.image = image_, .model = sharedBuiltInModel(), .marks = annotation_.marks, .settings = annotation_.settings};
}

void Document::addMark(Mark mark) {
  const QString text = mark.kind == MarkKind::Edge ? tr("Edge Stroke") : tr("Not-Edge Stroke");
  history_.push(new ChangeMarks(*this, text, {{countOf(annotation_.marks), std::move(mark)}}, true));
}

void Document::eraseMarks(const std::vector<int>& indices) {
  std::map<int, Mark> marks;
  for (const int index : indices) {
    marks[index] = annotation_.marks.at(index);
  }
  if (!marks.empty()) {
    history_.push(new ChangeMarks(*this, tr("Erase"), std::move(marks), false));
  }
}

void Document::setSensitivity(double sensitivity) {
  Settings settings = annotation_.settings;
  settings.sensitivity = sensitivity;
  if (settings != annotation_.settings) {
    history_.push(new ChangeSettings(*this, tr("Sensitivity"), settings));
  }
}

void Document::setDenoising(bool denoise) {
  Settings settings = annotation_.settings;
  settings.denoise = denoise;
  history_.push(new ChangeSettings(*this, denoise ? tr("Denoise") : tr("Stop Denoising"), settings));
}

void Document::showCurves(Revision revision, std::vector<Curve> curves) {
  if (revision <= curvesRevision_) {
    return;
  }
  curvesRevision_ = revision;
  annotation_.curves = std::move(curves);
  annotation_.curvesAreCurrent = revision == revision_;
  dropOrphanedCurves();
  Q_EMIT curvesChanged();
}

bool Document::isModified() const { return annotation_.marks != savedMarks_ || annotation_.settings != savedSettings_; }

void Document::noteSaved(const QString& path, const Annotation& saved) {
  annotationPath_ = path;
  savedMarks_ = saved.marks;
  savedSettings_ = saved.settings;
  Q_EMIT this->saved();
}

void Document::finishEdit() {
  revision_ = nextRevision();
  annotation_.curvesAreCurrent = false;
  dropOrphanedCurves();
  Q_EMIT edited();
}

// A drawn curve goes with its mark at once, without waiting for the engine.
void Document::dropOrphanedCurves() {
  std::unordered_set<Fingerprint> marks;
  for (const Mark& mark : annotation_.marks) {
    marks.insert(mark.fingerprint());
  }
  std::erase_if(annotation_.curves, [&marks](const Curve& curve) {
    return curve.state == CurveState::Drawn && !marks.contains(curve.mark);
  });
}

}  // namespace limn
