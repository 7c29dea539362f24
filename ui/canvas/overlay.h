#pragma once

#include <QImage>

#include "app/jobs/mailbox.h"
#include "engine/pipeline/result.h"
#include "ui/canvas/viewport.h"

namespace limn {

// Which of the engine's maps lies over the image.
struct MapChoice {
  enum class Kind { None, Probability, Uncertainty, Sweep };

  Kind kind = Kind::None;
  int sweep = 0;
};

// The maps and the proposals. They can be many, so they are drawn in the background, and the last
// frame follows the view until the next is ready.
class Overlay : public QObject {
  Q_OBJECT

 public:
  void setCurves(std::vector<Curve> curves);
  void setMaps(std::vector<TileMaps> maps);
  void setMapChoice(MapChoice choice);
  void clear();

  void paint(QPainter& painter, const Viewport& viewport);
  [[nodiscard]] bool shows(const Viewport& viewport) const {
    return !isDrawing_ && !isStale_ && viewport == frameViewport_;
  }

 Q_SIGNALS:
  void changed();

 private:
  struct Content {
    std::shared_ptr<const std::vector<Curve>> curves = std::make_shared<std::vector<Curve>>();
    std::vector<TileMaps> maps;
    MapChoice choice;
  };

  static QImage draw(const Content& content, const Viewport& viewport);
  void invalidate();

  Content content_;
  bool isStale_ = false;
  bool isDrawing_ = false;
  QImage frame_;
  Viewport frameViewport_;
  Mailbox mailbox_;
};

}  // namespace limn
