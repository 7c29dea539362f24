#include "ui/window/tour.h"

#include "app/document/areas.h"
#include "app/formats/topology.h"

namespace limn {

Tour::Tour(Workbench& workbench, Canvas& canvas) : workbench_(workbench), canvas_(canvas) {
  connect(&workbench, &Workbench::documentChanged, this, [this](const Document& document) {
    awaitsEngine_ = false;
    mailbox_.post({});
    connect(&document, &Document::sliceChanged, this, [this] { mailbox_.post({}); });
  });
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

void Tour::nextLooseEnd() { visitNext(looseEndsOf, tr("There are no loose ends.")); }

void Tour::nextProblem() { visitNext(problemsOf, tr("There are no problems.")); }

void Tour::find(Finder finder, const std::function<void(std::vector<Problem>)>& take) {
  constexpr size_t kMostCurvesAtOnce = 500;
  const Document& document = *workbench_.document();
  const auto search = [finder, frozen = document.state()](const std::stop_token& stop) {
    const Curves shown = frozen.sheet().shownNear(cv::Rect({}, frozen.head.imageSize), frozen.head.setup);
    std::vector<Problem> found;
    for (const CurveGraph& graph : graphsOf(shown, frozen.slice, frozen.outline(), stop)) {
      std::ranges::move(finder(graph), std::back_inserter(found));
    }
    return found;
  };
  if (document.kept().size() + document.proposals().size() <= kMostCurvesAtOnce) {
    take(search({}));
    return;
  }
  mailbox_.post([this, search, take](const std::stop_token& stop) {
    mailbox_.reply(stop, [take, found = search(stop)] { take(found); });
  });
}

void Tour::visitNext(Finder finder, const QString& ifNone) {
  find(finder, [this, ifNone](std::vector<Problem> found) {
    if (found.empty()) {
      Q_EMIT announced(ifNone);
      return;
    }
    const auto orderOf = [](const Problem& problem) { return std::pair(problem.place.y, problem.place.x); };
    std::ranges::sort(found, {}, orderOf);
    const auto index =
        (std::ranges::upper_bound(found, std::pair(visited_.y, visited_.x), {}, orderOf) - found.begin()) %
        std::ssize(found);
    const Problem& next = found[index];
    visited_ = next.place;
    workbench_.document()->select({next.curve});
    canvas_.pointOut(next.place);
    const QStringList names{tr("A loose end"), tr("A stub"), tr("A curve that crosses itself")};
    Q_EMIT announced(tr("%1: %2 of %3.").arg(names.at(static_cast<int>(next.kind))).arg(index + 1).arg(found.size()));
  });
}

void Tour::nextUncheckedView() {
  if (const auto view = limn::nextUncheckedView(*workbench_.document(), fromQt(canvas_.viewport().visible()))) {
    canvas_.centreOn(toQt(*view).center());
  } else {
    Q_EMIT announced(tr("The whole image is checked."));
  }
}

}  // namespace limn
