#include "ui/canvas/canvas.h"

#include <QMouseEvent>
#include <unordered_set>

#include "ui/canvas/raster.h"

namespace limn {
namespace {

constexpr double kLargestZoom = 64;
constexpr double kZoomPerNotch = 1.25;
constexpr double kArrowStep = 80;

}  // namespace

Canvas::Canvas(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("Image"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(240, 180);
  connect(&overlay_, &Overlay::changed, this, qOverload<>(&QWidget::update));
}

void Canvas::setDocument(Document* document) {
  cancelTool();
  document_ = document;
  ringed_.reset();
  overlay_.clear();
  const auto showCurves = [this] { overlay_.setCurves(document_->annotation().curves); };
  connect(document, &Document::curvesChanged, this, showCurves);
  connect(document, &Document::edited, this, qOverload<>(&QWidget::update));
  showCurves();
  fit();
}

void Canvas::setTool(Tool* tool) {
  cancelTool();
  tool_ = tool;
  setCursor(tool->cursor());
}

void Canvas::setAnnotationsHidden(bool hidden) {
  annotationsHidden_ = hidden;
  update();
}

double Canvas::fittingZoom() const {
  const cv::Size image = document_->image()->size();
  return std::min({0.97 * width() / image.width, 0.97 * height() / image.height, kLargestZoom});
}

void Canvas::fit() {
  if (document_) {
    setView(toQt(document_->image()->bounds()).center(), fittingZoom());
    isFitted_ = true;
  }
}

void Canvas::zoomBy(double factor) { zoomAt(viewport_.screen().center(), factor); }

void Canvas::pointOut(Point place) {
  ringed_ = place;
  if (viewport_.zoom < 1 || !viewport_.visible().contains(toQt(place))) {
    setView(toQt(place), std::max(viewport_.zoom, 1.0));
  }
  update();
}

void Canvas::setView(QPointF centre, double zoom) {
  if (!document_) {
    return;
  }
  const cv::Size2d image = document_->image()->size();
  viewport_ = {.centre = {std::clamp(centre.x(), 0.0, image.width), std::clamp(centre.y(), 0.0, image.height)},
               .zoom = zoom,
               .size = size(),
               .pixelRatio = devicePixelRatioF()};
  isFitted_ = false;
  update();
  Q_EMIT viewChanged();
}

void Canvas::zoomAt(QPointF onScreen, double factor) {
  if (document_) {
    const double zoom = std::clamp(viewport_.zoom * factor, std::min(fittingZoom(), 1.0) / 4, kLargestZoom);
    setView(viewport_.toImage(onScreen) - (onScreen - viewport_.screen().center()) / zoom, zoom);
  }
}

bool Canvas::event(QEvent* event) {
  if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
      gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
    zoomAt(gesture->position(), 1 + gesture->value());
    return true;
  }
  return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().dark());
  if (!document_) {
    return;
  }
  viewport_.pixelRatio = devicePixelRatioF();  // The window may have moved to another screen.
  drawPicture(painter, viewport_, document_->picture());
  if (!annotationsHidden_) {
    overlay_.paint(painter, viewport_);
  }
  Inker inker(painter, viewport_.toScreen(), viewport_.screen());
  if (!annotationsHidden_) {
    paintMarks(inker);
  }
  tool_->paint(inker, *document_);
  if (ringed_) {
    for (const QPen& pen : {QPen(Qt::black, 4), QPen(Qt::white, 2)}) {
      painter.setPen(pen);
      painter.drawEllipse(viewport_.toScreen().map(toQt(*ringed_)), 40, 40);
    }
  }
}

// An edge mark shows as the hand drew it until the engine has snapped it.
void Canvas::paintMarks(Inker& inker) const {
  std::unordered_set<Fingerprint> snapped;
  std::vector<const Polyline*> edges;
  std::vector<const Polyline*> notEdges;
  for (const Curve& curve : document_->annotation().curves) {
    if (curve.state == CurveState::Drawn) {
      snapped.insert(curve.mark);
      edges.push_back(&curve.points);
    }
  }
  for (const Mark& mark : document_->annotation().marks) {
    if (!snapped.contains(mark.fingerprint())) {
      (mark.kind == MarkKind::Edge ? edges : notEdges).push_back(&mark.points);
    }
  }
  inker.draw(notEdges, kNotEdgeInk);
  inker.draw(edges, kEdgeInk);
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) { isFitted_ ? fit() : setView(viewport_.centre, viewport_.zoom); }

Pointer Canvas::pointerOf(const QMouseEvent& event) const {
  return {
      .at = fromQt(viewport_.toImage(event.position())), .pixel = 1 / viewport_.zoom, .modifiers = event.modifiers()};
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  lastPosition_ = event->position();
  if (document_ && event->button() == Qt::LeftButton && !isSpaceHeld_) {
    isToolDown_ = true;
    ringed_.reset();
    Q_EMIT toolPressed();
    tool_->press(*document_, pointerOf(*event));
    update();
  }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - std::exchange(lastPosition_, event->position());
  if (event->buttons().testFlag(Qt::MiddleButton) || (isSpaceHeld_ && event->buttons().testFlag(Qt::LeftButton))) {
    setView(viewport_.centre - moved / viewport_.zoom, viewport_.zoom);
  } else if (isToolDown_) {
    tool_->drag(*document_, pointerOf(*event));
    update();
  }
  Q_EMIT hovered(viewport_.toImage(event->position()));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && std::exchange(isToolDown_, false)) {
    tool_->drag(*document_, pointerOf(*event));
    tool_->release(*document_);
    update();
  }
}

void Canvas::wheelEvent(QWheelEvent* event) {
  zoomAt(event->position(), std::pow(kZoomPerNotch, event->angleDelta().y() / 120.0));
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  const auto pan = [this](double x, double y) {
    setView(viewport_.centre + QPointF(x, y) * kArrowStep / viewport_.zoom, viewport_.zoom);
  };
  switch (event->key()) {
    case Qt::Key_Space:
      return setSpaceHeld(true);
    case Qt::Key_Escape:
      ringed_.reset();
      return cancelTool();
    case Qt::Key_Left:
      return pan(-1, 0);
    case Qt::Key_Right:
      return pan(1, 0);
    case Qt::Key_Up:
      return pan(0, -1);
    case Qt::Key_Down:
      return pan(0, 1);
    default:
      return QWidget::keyPressEvent(event);
  }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
    setSpaceHeld(false);
  }
}

void Canvas::focusOutEvent(QFocusEvent* /*event*/) { setSpaceHeld(false); }

void Canvas::setSpaceHeld(bool held) {
  isSpaceHeld_ = held;
  setCursor(held ? QCursor(Qt::OpenHandCursor) : tool_->cursor());
}

void Canvas::cancelTool() {
  if (tool_ != nullptr) {
    tool_->cancel();
  }
  isToolDown_ = false;
  update();
}

}  // namespace limn
