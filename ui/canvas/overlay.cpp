#include "ui/canvas/overlay.h"

#include "ui/tools/ink.h"

namespace limn {
namespace {

constexpr size_t kMostFresh = 20;

}  // namespace

Overlay::Overlay() {
  connect(&regionFinder_, &Mailbox::failed, this, [this] { isFindingRegions_ = false; });
}

void Overlay::setDocument(const Document& document) {
  document_ = &document;
  painter_.post({});
  isDrawing_ = false;
  picture_ = {};
  regions_ = {};
  maps_.clear();
  fresh_.clear();
  connect(&document, &Document::edited, this, [this](const Curves& put) {
    if (fresh_.size() + put.size() <= kMostFresh) {
      fresh_.insert(fresh_.end(), put.begin(), put.end());
    }
  });
  connect(&document, &Document::curvesChanged, this, &Overlay::findRegions);
  connect(&document, &Document::selectionChanged, this, &Overlay::invalidate);
  findRegions();
}

void Overlay::setMaps(std::vector<TileMaps> maps) {
  if (!maps.empty() || !maps_.empty()) {
    maps_ = std::move(maps);
    invalidate();
  }
}

void Overlay::setMapChoice(MapChoice choice) {
  choice_ = choice;
  invalidate();
}

void Overlay::setRegionsFilled(bool filled) {
  fillsRegions_ = filled;
  findRegions();
}

void Overlay::invalidate() {
  isStale_ = true;
  Q_EMIT changed();
}

void Overlay::findRegions() {
  invalidate();
  isFindingRegions_ = fillsRegions_;
  if (!fillsRegions_) {
    regionFinder_.post({});
    regions_ = {};
    return;
  }
  regionFinder_.post([this, curves = document_->shownNear(document_->image()->bounds()),
                      size = document_->image()->size()](const std::stop_token& stop) {
    std::vector<const Polyline*> lines;
    for (const CurvePtr& curve : curves) {
      if (curve->isEdge()) {
        lines.push_back(&curve->points);
      }
    }
    regionFinder_.reply(stop,
                        [this, regions = std::make_shared<const std::vector<Region>>(topologyOf(lines, size).regions)] {
                          regions_ = regions;
                          isFindingRegions_ = false;
                          invalidate();
                        });
  });
}

bool Overlay::shows(const Viewport& viewport) const {
  return !isDrawing_ && !isStale_ && !isFindingRegions_ && viewport == pictureViewport_;
}

void Overlay::paint(QPainter& painter, const Viewport& viewport) {
  // A frame in progress is never cancelled, or none would arrive during a long pan.
  if (!isDrawing_ && (isStale_ || viewport != pictureViewport_)) {
    startFrame(viewport);
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
  painter.drawImage(viewport.toScreen().mapRect(pictureViewport_.visible()), picture_);
  std::erase_if(fresh_,
                [this](const CurvePtr& curve) { return !document_->find(curve->id) || !document_->isShown(*curve); });
  Inker(painter, viewport.toScreen(), viewport.screen()).draw(fresh_, document_->setup());
}

void Overlay::startFrame(const Viewport& viewport) {
  isDrawing_ = true;
  isStale_ = false;
  Frame frame{.viewport = viewport,
              .setup = document_->setup(),
              .curves = document_->shownNear(fromQt(viewport.visible())),
              .selected = {},
              .regions = regions_,
              .maps = maps_,
              .choice = choice_};
  std::ranges::copy_if(frame.curves, std::back_inserter(frame.selected),
                       [this](const CurvePtr& curve) { return document_->isSelected(curve->id); });
  painter_.post([this, frame = std::move(frame), included = fresh_](const std::stop_token& stop) {
    painter_.reply(stop, [this, included, viewport = frame.viewport, picture = drawFrame(frame)] {
      picture_ = picture;
      pictureViewport_ = viewport;
      isDrawing_ = false;
      std::erase_if(fresh_, [&included](const CurvePtr& curve) { return std::ranges::count(included, curve) > 0; });
      Q_EMIT changed();
    });
  });
}

}  // namespace limn
