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
  maps_.clear();
  connect(document_.get(), &Document::currentClassChanged, this, [this] { run(); });
  connect(document_.get(), &Document::refused, this, &Workbench::announced);
  connect(document_.get(), &Document::edited, this, [this] { run(); });
  canvas_.setDocument(document_.get());
  Q_EMIT learned(nullptr);
  Q_EMIT documentChanged(*document_);
  run();
}

void Workbench::setPaused(bool paused) {
  isPaused_ = paused;
  run();
}

void Workbench::setGuideWanted(bool wanted) {
  if (std::exchange(wantsGuide_, wanted) != wanted && wanted) {
    run();
  }
}

void Workbench::showMap(MapChoice::Kind kind) {
  map_ = kind;
  endReplay();
  run();
}

void Workbench::replay() {
  if (isPaused_ || document_->kept().all().empty()) {
    Q_EMIT announced(isPaused_ ? tr("Learning is paused.") : tr("Draw along an edge first."));
    return;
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
  const bool needsMaps = wantsGuide_ || map_ != MapChoice::Kind::None;
  // A map that is asked for during a pause is still worked out, once.
  const bool onlySnaps = isPaused_ && (!needsMaps || !maps_.empty());
  engine_.post(*document_, onlySnaps ? Detail::Snapping : std::max(least, needsMaps ? Detail::Maps : Detail::Proposals),
               !isPaused_);
  Q_EMIT busyChanged();
}

void Workbench::take(const Result& result) {
  if (!isPaused_ || !result.maps.empty()) {
    doubts_ = result.doubts;
    maps_ = result.maps;
    canvas_.overlay().setMaps(maps_);
    Q_EMIT learned(result.lesson);
  }
  if (!result.maps.empty() && !result.maps.front().sweeps.empty()) {
    nextFrame_ = 0;
    replayTimer_.start();
    stepReplay();
  }
  Q_EMIT busyChanged();
}

void Workbench::stepReplay() {
  const int frames = countOf(maps_.front().sweeps);
  if (nextFrame_ == frames) {
    endReplay();
    return;
  }
  Q_EMIT announced(nextFrame_ == 0 ? tr("Each cell alone, before propagation")
                                   : tr("Sweep %1 of %2").arg(nextFrame_).arg(frames - 1));
  canvas_.overlay().setMapChoice({.kind = MapChoice::Kind::Sweep, .sweep = nextFrame_++});
}

void Workbench::endReplay() {
  replayTimer_.stop();
  canvas_.overlay().setMapChoice({.kind = map_});
  Q_EMIT announced({});
}

}  // namespace limn
