#include "ui/tools/toolbox.h"

#include "app/document/areas.h"
#include "app/document/reshaping.h"

namespace limn {
namespace {

using Shape = GestureTool::Shape;

// How far the hand may have strayed, in the image.
double reachOf(const Gesture& gesture) {
  constexpr double kHandShake = 5;  // On the screen.
  return std::clamp(std::round(kHandShake * gesture.last.pixel), 2.0, Mark::kLargestReach);
}

GestureTool::Act drawing(MarkKind kind) {
  return [kind](Document& document, const Gesture& gesture) {
    document.apply(drawStroke(document,
                              {.kind = kind,
                               .points = gesture.path,
                               .exact = gesture.isShifted,
                               .reach = reachOf(gesture),
                               .teaching = gesture.teaching()},
                              gesture.last.radius()));
  };
}

GestureTool::Act outlining(AreaKind kind) {
  return [kind](Document& document, const Gesture& gesture) {
    document.applyLarge(
        [kind, outline = gesture.outline()](const Document& some) { return addArea(some, kind, outline); });
  };
}

bool isProposal(const Curve& curve) { return curve.state == CurveState::Proposed; }

Sweep::Rules deciding(const Document::Filter& byClick, Edit (*decide)(const Document&, const Curves&)) {
  return {byClick, isProposal, [decide](Document& document, const Curves& curves, const Gesture& /*gesture*/) {
            document.apply(decide(document, curves));
          }};
}

// An area goes only if the eraser meets its outline and no curve.
void eraseUnder(Document& document, const Curves& curves, const Gesture& gesture) {
  std::vector<Area> areas;
  std::ranges::copy_if(document.areas(), std::back_inserter(areas), [&](const Area& area) {
    return curves.empty() && (distanceTo(area.outline, gesture.path.front()) <= gesture.last.radius() ||
                              !crossingsOf(gesture.path, area.outline).empty());
  });
  document.apply(erase(document, curves, areas));
}

void redrawUnder(Document& document, const Gesture& gesture, const std::vector<TileMaps>& maps) {
  const double radius = 1.5 * gesture.last.radius();
  const auto isSelected = [&document](const Curve& curve) { return curve.isEdge() && document.isSelected(curve.id); };
  CurvePtr curve = document.nearest(gesture.path.front(), radius, isSelected);
  curve = curve ? curve : document.nearest(gesture.path.front(), radius, &Curve::isEdge);
  if (!curve || gesture.isClick()) {
    return;
  }
  const cv::Rect2d box = boundsOf(gesture.path, Mark::kLargestReach);
  const Guide guide(maps, (box.tl() + box.br()) / 2, cvCeil(std::max(box.width, box.height) / 2));
  document.apply(redraw(document, *curve,
                        gesture.isShifted ? gesture.path : guide.snapped(gesture.path, reachOf(gesture)), radius));
}

}  // namespace

Toolbox::Toolbox(const std::vector<TileMaps>& maps, const std::function<void(const Polyline&)>& checkArea,
                 const std::function<void(double)>& askForScale)
    : edgePen(Shape::Stroke, std::nullopt, drawing(MarkKind::Edge)),
      notEdgePen(Shape::Stroke, kNotEdgeInk, drawing(MarkKind::NotEdge)),
      eraser({std::not_fn(isProposal), std::not_fn(isProposal), eraseUnder}),
      acceptor(
          deciding([](const Curve& curve) { return isProposal(curve) || (!curve.isEdge() && !curve.stroke); }, accept)),
      rejector(deciding([](const Curve& curve) { return isProposal(curve) || curve.state == CurveState::Accepted; },
                        reject)),
      tracer(maps),
      knife(Shape::Path, kGestureInk,
            [](Document& document, const Gesture& gesture) {
              document.apply(cut(document, gesture.path, gesture.last.radius()));
            }),
      redrawer(Shape::Path, kHighlightInk,
               [&maps](Document& document, const Gesture& gesture) { redrawUnder(document, gesture, maps); }),
      checker(Shape::Outline, kGestureInk,
              [checkArea](Document& /*document*/, const Gesture& gesture) { checkArea(gesture.outline()); }),
      excluder(Shape::Outline, kGestureInk, outlining(AreaKind::Excluded)),
      limiter(Shape::Outline, kGestureInk, outlining(AreaKind::Limit)),
      ruler(Shape::Line, kHighlightInk, [askForScale](Document& /*document*/, const Gesture& gesture) {
        if (!gesture.isClick()) {
          askForScale(cv::norm(gesture.path.back() - gesture.path.front()));
        }
      }) {}

}  // namespace limn
