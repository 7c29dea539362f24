#include "ui/window/workbench.h"

#include "engine/core/numbers.h"

namespace limn {

Workbench::Workbench(Canvas& canvas) : canvas_(canvas) {
  replayTimer_.setInterval(900);
  connect(&replayTimer_, &QTimer::timeout, this, &Workbench::stepReplay);
  connect(&engine_, &EngineJob::finished, this, &Workbench::take);
  connect(&engine_, &EngineJob::failed, this, &Workbench::busyChanged);
  connect(&engine_, &EngineJob::failed, this, &Workbench::failed);
}

void Workbench::setDocument(std::unique_ptr<Document> document) {
  document_ = std::move(document);
  doubts_.clear();
  connect(document_.get(), &Document::edited, this, [this] { run(); });
  canvas_.setDocument(document_.get());
  Q_EMIT learned(nullptr);
  Q_EMIT documentChanged(*document_);
  run();
}

void Workbench::showMap(MapChoice::Kind kind) {
  map_ = kind;
  endReplay();
  run();
}

void Workbench::replay() {
  if (document_ && document_->annotation().curves.empty()) {
    Q_EMIT announced(tr("Draw along an edge first."));
  }
  run(Detail::Replay);
}

void Workbench::showNextDoubt() {
  if (doubts_.empty()) {
    Q_EMIT announced(tr("Limn has no doubts to show."));
    return;
  }
  canvas_.pointOut(doubts_.front());
  std::ranges::rotate(doubts_, doubts_.begin() + 1);
  Q_EMIT announced(tr("Limn is unsure in the ring. A stroke there, edge or not-edge, teaches it the most."));
}

void Workbench::run(Detail least) {
  if (!document_) {
    return;
  }
  if (replayTimer_.isActive()) {
    endReplay();
  }
  Snapshot snapshot = document_->snapshot();
  snapshot.detail = std::max(least, map_ == MapChoice::Kind::None ? Detail::Curves : Detail::Maps);
  engine_.post(std::move(snapshot), document_->revision());
  Q_EMIT busyChanged();
}

void Workbench::take(Revision revision, const Result& result) {
  doubts_ = result.doubts;
  canvas_.overlay().setMaps(result.maps);
  document_->showCurves(revision, result.curves);
  if (!result.maps.empty() && !result.maps.front().sweeps.empty() && !isBusy()) {
    replayFrames_ = countOf(result.maps.front().sweeps);
    nextFrame_ = 0;
    replayTimer_.start();
    stepReplay();
  }
  Q_EMIT learned(result.lesson);
  Q_EMIT busyChanged();
}

void Workbench::stepReplay() {
  if (nextFrame_ == replayFrames_) {
    endReplay();
    return;
  }
  Q_EMIT announced(nextFrame_ == 0 ? tr("Each cell alone, before propagation")
                                   : tr("Sweep %1 of %2").arg(nextFrame_).arg(replayFrames_ - 1));
  canvas_.overlay().setMapChoice({.kind = MapChoice::Kind::Sweep, .sweep = nextFrame_++});
}

void Workbench::endReplay() {
  replayTimer_.stop();
  canvas_.overlay().setMapChoice({.kind = map_});
  Q_EMIT announced({});
}

}  // namespace limn
