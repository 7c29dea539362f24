#pragma once

#include <QPointer>

#include "app/jobs/mailbox.h"
#include "ui/canvas/frame.h"

namespace limn {

// What lies over the image. There can be much of it, so it is drawn in the background, and the
// last frame follows the view until the next is ready. Fresh edits are drawn at once.
class Overlay : public QObject {
  Q_OBJECT

 public:
  Overlay();

  void setDocument(const Document& document);
  void setMaps(std::vector<TileMaps> maps);
  void setMapChoice(MapChoice choice);
  void setRegionsFilled(bool filled);

  void paint(QPainter& painter, const Viewport& viewport);
  [[nodiscard]] bool shows(const Viewport& viewport) const;

 Q_SIGNALS:
  void changed();

 private:
  void invalidate();
  void findRegions();
  void startFrame(const Viewport& viewport);

  QPointer<const Document> document_;
  std::vector<TileMaps> maps_;
  MapChoice choice_;
  bool fillsRegions_ = false;
  bool isFindingRegions_ = false;
  std::shared_ptr<const std::vector<Region>> regions_;
  Curves fresh_;  // Put in since the frame on show was started.
  bool isStale_ = false;
  bool isDrawing_ = false;
  QImage picture_;
  Viewport pictureViewport_;
  Mailbox regionFinder_;
  Mailbox painter_;
};

}  // namespace limn
