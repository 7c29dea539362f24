#include "ui/window/tour.h"

#include "app/document/areas.h"

namespace limn {

Tour::Tour(Workbench& workbench, Canvas& canvas) : workbench_(workbench), canvas_(canvas) {
  connect(&workbench, &Workbench::documentChanged, this, [this] { awaitsEngine_ = false; });
  connect(&workbench, &Workbench::busyChanged, this, [this] {
    if (!workbench_.isBusy() && std::exchange(awaitsEngine_, false)) {
      review(nullptr);
    }
  });
}

bool Tour::isReviewing() const {
  const CurvePtr selected = workbench_.document()->soleSelection();
  return reviewed_ && selected && selected->id == reviewed_->id && selected->state == CurveState::Proposed;
}

void Tour::nextProposal() { review(isReviewing() ? reviewed_.get() : nullptr); }

void Tour::review(const Curve* after) {
  Document& document = *workbench_.document();
  reviewed_ = nextToReview(document, after);
  document.select(reviewed_ ? Curves{reviewed_} : Curves());
  if (!reviewed_) {
    Q_EMIT announced(tr("There are no proposals to review."));
    return;
  }
  canvas_.reveal(boundsOf(reviewed_->points));
  canvas_.setFocus();
  Q_EMIT announced(
      tr("%1% likely. Enter accepts it, Backspace rejects it, G skips it.").arg(qRound(100 * reviewed_->probability)));
}

void Tour::decide(Edit (*decision)(const Document&, const Curves&)) {
  Document& document = *workbench_.document();
  if (document.selectedIds()->size() > 1) {
    document.applyLarge([decision, ids = document.selectedIds()](const Document& some) {
      return decision(some, some.shownAmong(*ids));
    });
    document.select({});
    return;
  }
  const bool wasReviewing = isReviewing();
  if (document.apply(decision(document, document.selection()))) {
    document.select({});
    awaitsEngine_ = wasReviewing;
  }
}

void Tour::nextLooseEnd() {
  const std::optional<LooseEnd> end = limn::nextLooseEnd(*workbench_.document(), looseEnd_);
  if (!end) {
    Q_EMIT announced(tr("There are no loose ends."));
    return;
  }
  looseEnd_ = *end;
  workbench_.document()->select({workbench_.document()->find(end->curve)});
  canvas_.pointOut(end->place);
}

void Tour::nextUncheckedView() {
  if (const auto view = limn::nextUncheckedView(*workbench_.document(), fromQt(canvas_.viewport().visible()))) {
    canvas_.centreOn(toQt(*view).center());
  } else {
    Q_EMIT announced(tr("The whole image is checked."));
  }
}

}  // namespace limn
