#pragma once

#include <QTimer>

#include "app/jobs/engine_job.h"
#include "ui/canvas/canvas.h"

namespace limn {

// Keeps the engine working on the open document, and the canvas showing its answers.
class Workbench : public QObject {
  Q_OBJECT

 public:
  explicit Workbench(Canvas& canvas);

  // Null until an image is open.
  [[nodiscard]] Document* document() const { return document_.get(); }
  void setDocument(std::unique_ptr<Document> document);

  [[nodiscard]] bool isBusy() const { return engine_.isBusy(); }
  // While paused the proposals stay as they are. Strokes are still snapped, and teach on resuming.
  [[nodiscard]] bool isPaused() const { return isPaused_; }
  void setPaused(bool paused);

  // Of the current class, while a map is on show or a tool wants a guide.
  [[nodiscard]] const std::vector<TileMaps>& maps() const { return maps_; }
  void setGuideWanted(bool wanted);
  void showMap(MapChoice::Kind kind);
  // Steps through the sweeps of belief propagation, then returns to the chosen map.
  void replay();
  // Each call goes on to the next most doubtful place.
  void showNextDoubt();

 Q_SIGNALS:
  void documentChanged(limn::Document& document);
  void busyChanged();
  void learned(const std::shared_ptr<const limn::Lesson>& lesson);
  void announced(const QString& message);
  void failed(const QString& reason);

 private:
  void run(Detail least = Detail::Proposals);
  void take(const Result& result);
  void stepReplay();
  void endReplay();

  Canvas& canvas_;
  std::unique_ptr<Document> document_;
  bool isPaused_ = false;
  bool wantsGuide_ = false;
  MapChoice::Kind map_ = MapChoice::Kind::None;
  std::vector<TileMaps> maps_;
  std::vector<Point> doubts_;
  QTimer replayTimer_;
  int nextFrame_ = 0;
  EngineJob engine_;
};

}  // namespace limn
