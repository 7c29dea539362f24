#include "app/document/reshaping.h"

#include "engine/core/numbers.h"
#include "engine/measures/topology.h"

namespace limn {
namespace {

constexpr double kSamePlace = 1.5;
constexpr double kShortestVacancy = 3;
constexpr int kSmoothingPasses = 12;
constexpr double kTolerance = 0.05;

double lastPlace(const Polyline& line) { return countOf(line) - 1; }

Polyline reversed(Polyline line) {
  std::ranges::reverse(line);
  return line;
}

Polyline operator+(Polyline first, const Polyline& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Curves editableEdges(const Document& document, const Curves& curves) {
  Curves edges = editableAmong(document, curves);
  std::erase_if(edges, [](const CurvePtr& curve) { return !curve->isEdge(); });
  return edges;
}

// Gives the curve these courses instead: the first under its own id.
void reshape(Edit& edit, const Document& document, const Curve& curve, std::vector<Polyline> courses,
             bool isOneOfMany = false) {
  if (!document.isEditable(curve)) {
    return;
  }
  const cv::Size2d size = document.image()->size();
  for (Polyline& course : courses) {
    std::ranges::transform(course, course.begin(), [size](Point point) {
      return Point(std::clamp(point.x, 0.0, size.width), std::clamp(point.y, 0.0, size.height));
    });
    course = tidied(std::move(course));
  }
  std::erase_if(courses, [](const Polyline& course) { return course.size() < 2; });

  Curve changed = curve;
  changed.stroke.reset();
  if (curve.state == CurveState::Proposed) {
    changed.state = CurveState::Accepted;
    changed.teaching = isOneOfMany ? Teaching::Bulk : Teaching::Full;
  }
  edit.curves[curve.id] = nullptr;
  for (const Polyline& course : courses) {
    changed.points = course;
    &course == courses.data() ? edit.put(changed) : static_cast<void>(addNew(edit, document, changed));
  }
  const auto isStillThere = [&courses](Point point) {
    return std::ranges::any_of(courses,
                               [point](const Polyline& course) { return distanceTo(course, point) < kSamePlace; });
  };
  for (const Polyline& vacated : stretchesAvoiding(curve.points, isStillThere, kShortestVacancy)) {
    addNew(
        edit, document,
        {.state = CurveState::Rejected, .points = rounded(vacated), .label = curve.label, .teaching = Teaching::None});
  }
}

std::vector<Polyline> splitAt(const Polyline& line, std::vector<double> places) {
  places.insert(places.end(), {0, lastPlace(line)});
  std::ranges::sort(places);
  std::vector<Polyline> pieces;
  for (size_t i = 1; i < places.size(); ++i) {
    if (places[i] > places[i - 1]) {
      pieces.push_back(stretchOf(line, places[i - 1], places[i]));
    }
  }
  return pieces;
}

// A ring that starts and ends at that place.
Polyline restartedAt(const Polyline& ring, double place) {
  return stretchOf(ring, place, lastPlace(ring)) + stretchOf(ring, 0, place);
}

}  // namespace

Edit moveVertex(const Document& document, const Curve& curve, const Polyline& shape, int vertex, Point to) {
  const Point from = shape[vertex];
  const auto moved = [&](Polyline line) {
    std::ranges::replace(line, from, to);
    return std::vector<Polyline>(1, line);
  };
  Edit edit{shape == curve.points ? Edits::tr("Move Point") : Edits::tr("Insert Point")};
  reshape(edit, document, curve, moved(shape));
  for (const CurvePtr& other : document.shownNear(boundsOf({from}, 1))) {
    if (other->id != curve.id && other->isEdge() && other->state != CurveState::Proposed &&
        std::ranges::count(other->points, from) > 0) {
      reshape(edit, document, *other, moved(other->points));
    }
  }
  return edit;
}

Edit deleteVertex(const Document& document, const Curve& curve, int vertex) {
  Polyline line = curve.points;
  line.erase(line.begin() + vertex);
  if (curve.isClosed() && vertex == 0) {
    line.back() = line.front();
  } else if (curve.isClosed() && vertex == countOf(line)) {
    line.front() = line.back();
  }
  Edit edit{Edits::tr("Delete Point")};
  reshape(edit, document, curve, {line});
  return edit;
}

Edit cut(const Document& document, const Polyline& knife, double radius) {
  Edit edit{Edits::tr("Cut")};
  const bool isClick = lengthOf(knife) < radius / 2;
  const CurvePtr clicked = isClick ? document.nearest(knife.front(), radius, &Curve::isEdge) : nullptr;
  for (const CurvePtr& curve : editableEdges(document, document.shownNear(boundsOf(knife, radius)))) {
    std::vector<double> places =
        curve == clicked ? std::vector{nearestPlace(curve->points, knife.front())} : crossingsOf(curve->points, knife);
    if (places.empty()) {
      continue;
    }
    std::vector<Polyline> pieces = splitAt(curve->points, std::move(places));
    if (curve->isClosed() && pieces.size() > 2) {  // A ring's start is no cut, unless there is only one other.
      pieces.front() = pieces.back() + pieces.front();
      pieces.pop_back();
    }
    reshape(edit, document, *curve, pieces, true);
  }
  return edit;
}

Edit join(const Document& document, const Curves& curves) {
  Curves open = editableEdges(document, curves);
  std::erase_if(open, [](const CurvePtr& curve) { return curve->isClosed(); });
  Edit edit{Edits::tr("Join")};
  if (open.size() < 2) {
    return edit;
  }
  const CurvePtr first = open.front();
  Polyline line = first->points;
  for (open.erase(open.begin()); !open.empty();) {
    std::tuple<double, int, bool, bool> best(INFINITY, 0, false, false);  // The gap, the curve, and which ends.
    for (int i = 0; i < 4 * countOf(open); ++i) {
      const auto [atBack, toBack] = std::pair(i % 2 == 0, i / 2 % 2 == 0);
      const Polyline& other = open[i / 4]->points;
      best = std::min(best, {cv::norm((atBack ? line.back() : line.front()) - (toBack ? other.back() : other.front())),
                             i / 4, atBack, toBack});
    }
    const auto [gap, index, atBack, toBack] = best;
    const Polyline other = atBack == toBack ? reversed(open[index]->points) : open[index]->points;
    line = atBack ? line + other : other + line;
    edit.curves[open[index]->id] = nullptr;
    open.erase(open.begin() + index);
  }
  reshape(edit, document, *first, {line});
  return edit;
}

Edit closeCurves(const Document& document, const Curves& curves) {
  Edit edit{Edits::tr("Close")};
  for (const CurvePtr& curve : editableEdges(document, curves)) {
    if (!curve->isClosed() && curve->points.size() > 2) {
      reshape(edit, document, *curve, {curve->points + Polyline{curve->points.front()}}, curves.size() > 1);
    }
  }
  return edit;
}

Edit smooth(const Document& document, const Curves& curves) {
  Edit edit{Edits::tr("Smooth")};
  for (const CurvePtr& curve : editableEdges(document, curves)) {
    std::vector<double> junctions;
    for (const CurvePtr& other : document.shownNear(boundsOf(curve->points, 1))) {
      for (const Point end : {other->points.front(), other->points.back()}) {
        if (other->isEdge() && distanceTo(curve->points, end) <= kTouching) {
          junctions.push_back(nearestPlace(curve->points, end));
        }
      }
    }
    Polyline line;
    for (const Polyline& piece : splitAt(curve->points, junctions)) {
      line = std::move(line) + simplified(smoothed(resampled(piece, 1), kSmoothingPasses), kTolerance);
    }
    reshape(edit, document, *curve, {line}, curves.size() > 1);
  }
  return edit;
}

Edit extend(const Document& document, const Curve& curve, const Polyline& extension) {
  Edit edit{Edits::tr("Extend")};
  reshape(edit, document, curve,
          {extension.front() == curve.points.back() ? curve.points + extension : reversed(extension) + curve.points});
  return edit;
}

Edit redraw(const Document& document, const Curve& curve, Polyline stroke, double radius) {
  Polyline line = curve.points;
  if (curve.isClosed()) {  // With its start far away, a ring is redrawn like any other curve.
    const Point middle = stroke[stroke.size() / 2];
    const auto farthest =
        std::ranges::max_element(line, {}, [middle](Point point) { return cv::norm(point - middle); });
    line = restartedAt(line, static_cast<double>(farthest - line.begin()));
  }
  const bool rejoins = distanceTo(line, stroke.back()) <= radius;
  const double from = nearestPlace(line, stroke.front());
  const Point onward = pointAt(line, std::min(from + 0.5, lastPlace(line))) - pointAt(line, std::max(from - 0.5, 0.0));
  const bool runsForward = rejoins ? nearestPlace(line, stroke.back()) >= from
                                   : onward.dot(stroke[stroke.size() / 4 + 1] - stroke.front()) >= 0;
  if (!runsForward) {
    line = reversed(std::move(line));
  }
  Polyline redrawn = stretchOf(line, 0, nearestPlace(line, stroke.front()));
  if (rejoins) {
    const Polyline rest = stretchOf(line, nearestPlace(line, stroke.back()), lastPlace(line));
    stroke.pop_back();
    stroke = std::move(stroke) + rest;
  }
  Edit edit{Edits::tr("Redraw")};
  reshape(edit, document, curve, {redrawn + Polyline(stroke.begin() + 1, stroke.end())});
  return edit;
}

}  // namespace limn
