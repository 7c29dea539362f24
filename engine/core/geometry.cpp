#include "engine/core/geometry.h"

#include <optional>
#include <utility>

#include "engine/core/numbers.h"

namespace limn {
namespace {

double nearestShare(Point from, Point to, Point point) {
  const Point step = to - from;
  const double squaredLength = step.dot(step);
  return squaredLength == 0 ? 0 : std::clamp((point - from).dot(step) / squaredLength, 0.0, 1.0);
}

Point nearestOnSegment(Point from, Point to, Point point) { return from + (to - from) * nearestShare(from, to, point); }

// The interval of t in 0..1 for which from + t * step is in the box.
std::optional<std::pair<double, double>> partInside(Point from, Point step, const cv::Rect2d& box) {
  double enter = 0;
  double leave = 1;
  const auto narrow = [&](double start, double change, double low, double high) {
    if (change == 0) {
      return start >= low && start <= high;
    }
    const double atLow = (low - start) / change;
    const double atHigh = (high - start) / change;
    enter = std::max(enter, std::min(atLow, atHigh));
    leave = std::min(leave, std::max(atLow, atHigh));
    return enter <= leave;
  };
  if (narrow(from.x, step.x, box.x, box.br().x) && narrow(from.y, step.y, box.y, box.br().y)) {
    return std::pair(enter, leave);
  }
  return std::nullopt;
}

bool touch(cv::Point a, cv::Point b) { return std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1; }

}  // namespace

Point unit(Point vector) {
  const double length = cv::norm(vector);
  return length > 0 ? vector / length : Point(1, 0);
}

double lengthOf(const Polyline& line) {
  double length = 0;
  for (size_t i = 1; i < line.size(); ++i) {
    length += cv::norm(line[i] - line[i - 1]);
  }
  return length;
}

Point tangentAt(const Polyline& line, int index, int span) {
  return unit(line[std::min(index + span, countOf(line) - 1)] - line[std::max(index - span, 0)]);
}

Point normalAt(const Polyline& line, int index, int span) {
  const Point tangent = tangentAt(line, index, span);
  return {-tangent.y, tangent.x};
}

cv::Rect2d boundsOf(const Polyline& line, double margin) {
  const auto [left, right] = std::ranges::minmax(line, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(line, {}, &Point::y);
  return {Point(left.x - margin, top.y - margin), Point(right.x + margin, bottom.y + margin)};
}

Point pointAt(const Polyline& line, double place) {
  const int before = cvFloor(place);
  return place == before ? line[before] : line[before] + (line[before + 1] - line[before]) * (place - before);
}

double nearestPlace(const Polyline& line, Point point) {
  double best = 0;
  double least = std::numeric_limits<double>::max();
  for (int i = 1; i < countOf(line); ++i) {
    const double share = nearestShare(line[i - 1], line[i], point);
    const Point error = line[i - 1] + (line[i] - line[i - 1]) * share - point;
    if (error.dot(error) < least) {
      least = error.dot(error);
      best = i - 1 + share;
    }
  }
  return best;
}

Polyline stretchOf(const Polyline& line, double from, double to) {
  Polyline stretch{pointAt(line, from)};
  for (int i = cvFloor(from) + 1; i < to; ++i) {
    stretch.push_back(line[i]);
  }
  stretch.push_back(pointAt(line, to));
  return stretch;
}

std::vector<double> crossingsOf(const Polyline& line, const Polyline& other) {
  std::vector<double> places;
  for (int i = 1; i < countOf(line); ++i) {
    const Point step = line[i] - line[i - 1];
    for (size_t k = 1; k < other.size(); ++k) {
      const Point otherStep = other[k] - other[k - 1];
      const Point between = other[k - 1] - line[i - 1];
      const double turn = step.cross(otherStep);
      const double share = turn == 0 ? -1 : between.cross(otherStep) / turn;
      if (share >= 0 && share <= 1 && std::abs(between.cross(step) / turn - 0.5) <= 0.5) {
        places.push_back(i - 1 + share);
      }
    }
  }
  return places;
}

std::vector<Polyline> stretchesAvoiding(const Polyline& line, const std::function<bool(Point)>& avoid, double least) {
  std::vector<Polyline> stretches;
  const auto keep = [&](double from, double to) {
    if (Polyline stretch = stretchOf(line, from, to); lengthOf(stretch) >= least) {
      stretches.push_back(std::move(stretch));
    }
  };
  double keptFrom = 0;
  double lastFree = 0;
  double avoided = 0;
  for (int i = 1; i < countOf(line); ++i) {
    const double length = cv::norm(line[i] - line[i - 1]);
    for (int k = 1, steps = cvCeil(length); k <= steps; ++k) {
      const double place = i - 1 + static_cast<double>(k) / steps;
      if (avoid(pointAt(line, place))) {
        avoided += length / steps;
        continue;
      }
      if (std::exchange(avoided, 0) >= least) {
        keep(std::exchange(keptFrom, place), lastFree);
      }
      lastFree = place;
    }
  }
  const bool endIsAvoided = avoided >= least || (avoided > 0 && lastFree == 0);
  if (keptFrom == 0 && !endIsAvoided) {
    return {line};
  }
  keep(keptFrom, endIsAvoided ? lastFree : countOf(line) - 1);
  return stretches;
}

Point nearestPoint(const Polyline& line, Point point) { return pointAt(line, nearestPlace(line, point)); }

double distanceTo(const Polyline& line, Point point) { return cv::norm(nearestPoint(line, point) - point); }

Polyline transformed(Polyline line, double scale, Point shift) {
  for (Point& point : line) {
    point = point * scale + shift;
  }
  return line;
}

Polyline resampled(const Polyline& line, double spacing) {
  const double length = lengthOf(line);
  if (length == 0) {
    return {line.front()};
  }
  const int steps = cvCeil(length / spacing);
  Polyline result{line.front()};
  double walked = 0;
  for (size_t i = 1; i < line.size(); ++i) {
    const Point step = line[i] - line[i - 1];
    const double stepLength = cv::norm(step);
    while (countOf(result) < steps && length * countOf(result) / steps < walked + stepLength) {
      result.push_back(line[i - 1] + step * ((length * countOf(result) / steps - walked) / stepLength));
    }
    walked += stepLength;
  }
  result.push_back(line.back());
  return result;
}

Polyline smoothed(Polyline line, int passes) {
  for (int pass = 0; pass < passes && !line.empty(); ++pass) {
    Point before = line.front();
    for (size_t i = 1; i + 1 < line.size(); ++i) {
      before = std::exchange(line[i], (before + 2 * line[i] + line[i + 1]) * 0.25);
    }
  }
  return line;
}

Polyline simplified(const Polyline& line, double tolerance) {
  Polyline result{line.front()};
  std::vector<int> pending{countOf(line) - 1};
  for (int first = 0; !pending.empty();) {
    const int last = pending.back();
    int farthest = first;
    double largest = square(tolerance);
    for (int i = first + 1; i < last; ++i) {
      const Point error = nearestOnSegment(line[first], line[last], line[i]) - line[i];
      if (error.dot(error) > largest) {
        largest = error.dot(error);
        farthest = i;
      }
    }
    if (farthest == first) {
      result.push_back(line[last]);
      pending.pop_back();
      first = last;
    } else {
      pending.push_back(farthest);
    }
  }
  return result;
}

Polyline rounded(Polyline line) {
  for (Point& point : line) {
    point = {std::round(point.x * 100) / 100, std::round(point.y * 100) / 100};
  }
  return line;
}

Polyline tidied(Polyline line) {
  line = rounded(std::move(line));
  line.erase(std::unique(line.begin(), line.end()), line.end());
  return line;
}

std::vector<Polyline> clipped(const Polyline& line, const cv::Rect2d& box) {
  if (line.size() == 1) {
    return clipped({line.front(), line.front()}, box);
  }
  const auto inBox = [&box](Point point) {
    return Point(std::clamp(point.x, box.x, box.br().x), std::clamp(point.y, box.y, box.br().y));
  };
  std::vector<Polyline> stretches;
  bool inside = false;
  for (size_t i = 1; i < line.size(); ++i) {
    const Point step = line[i] - line[i - 1];
    const auto part = partInside(line[i - 1], step, box);
    if (part) {
      if (!inside) {
        stretches.push_back({inBox(line[i - 1] + step * part->first)});
      }
      stretches.back().push_back(part->second == 1 ? line[i] : inBox(line[i - 1] + step * part->second));
    }
    inside = part && part->second == 1;
  }
  return stretches;
}

std::vector<cv::Point> pixelsUnder(const Polyline& line, cv::Size size) {
  std::vector<cv::Point> path;
  const auto visit = [&](Point point) {
    const cv::Point pixel(cvFloor(std::clamp(point.x, 0.0, size.width - 0.5)),
                          cvFloor(std::clamp(point.y, 0.0, size.height - 0.5)));
    if (!path.empty() && path.back() == pixel) {
      return;
    }
    // A pixel in the corner of a staircase would make the path two wide.
    if (path.size() >= 2 && touch(path[path.size() - 2], pixel) && path[path.size() - 2] != pixel) {
      path.pop_back();
    }
    path.push_back(pixel);
  };
  visit(line.front());
  for (size_t i = 1; i < line.size(); ++i) {
    const Point step = line[i] - line[i - 1];
    const int steps = cvCeil(std::max(std::abs(step.x), std::abs(step.y)));
    for (int k = 1; k <= steps; ++k) {
      visit(line[i - 1] + step * k / steps);
    }
  }
  return path;
}

}  // namespace limn
