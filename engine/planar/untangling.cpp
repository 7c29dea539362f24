#include "engine/planar/untangling.h"

#include "engine/core/area.h"
#include "engine/core/numbers.h"
#include "engine/planar/abutting.h"
#include "engine/planar/doubles.h"
#include "engine/planar/segment_grid.h"
#include "engine/planar/stringing.h"
#include "engine/planar/walking.h"

namespace limn {
namespace {

constexpr double kSameRidge = 2;
constexpr double kKnot = 2.5;  // Junctions nearer each other are one.
constexpr double kLongestSpur = RidgeGraph::kLinkLength;
constexpr double kBlur = 4;  // So far from a junction the other ridge still pulls at this one.
constexpr double kLongestBridge = 24;
constexpr double kLongestTip = 24;
constexpr double kStraight = 0.9;  // The cosine of the widest turn at a crossing.
constexpr double kSidestep = 1.5;

// An arm of a junction, from where its ridge is undisturbed.
struct Arm {
  Arc arc;
  double inset;
  Point start;
  Point heading;
};

class Untangler {
 public:
  Untangler(std::vector<Contour> contours, std::vector<Contour> doubtful, std::span<const Polyline> given, Form form,
            cv::Size plane)
      : contours_(std::move(contours)),
        firstTraced_(countOf(given)),
        firstDoubtful_(firstTraced_ + countOf(contours_)),
        form_(form) {
    std::ranges::copy_if(doubtful, std::back_inserter(contours_),
                         [](const Contour& tip) { return lengthOf(tip.points) < kLongestTip; });
    std::vector<Piece> fixed;
    for (const Polyline& line : given) {
      fixed.push_back({line, countOf(fixed)});
    }
    std::vector<Piece> pieces;
    for (Contour& contour : contours_) {
      pieces.push_back({std::move(contour.points), firstTraced_ + countOf(pieces)});
    }
    std::vector<double> lengths(pieces.size());
    std::ranges::transform(pieces, lengths.begin(), [](const Piece& piece) { return lengthOf(piece.points); });
    std::ranges::stable_sort(pieces, {}, [&](const Piece& piece) {
      return std::pair(piece.source >= firstDoubtful_, -lengths[piece.source - firstTraced_]);
    });
    pieces = withoutDoubles(pieces, fixed, kSameRidge);
    fixed.push_back({outlineOf(cv::Rect({}, plane)), Piece::kFrame});
    abut(pieces, fixed, kJoiningReach);
    pieces.insert(pieces.end(), fixed.begin(), fixed.end());
    graph_ = noded(pieces);
  }

  // Lines that meet no other go if they are shorter than `shortest`.
  std::vector<Contour> run(double shortest) && {
    dropSpurs(shortest);
    graph_ = contracted(std::move(graph_), kKnot, firstTraced_);
    uncross();
    dropDoubtful();
    std::vector<Contour> features;
    for (Path& path : wholeCurvesOf(graph_, {.form = form_, .firstLoose = firstTraced_})) {
      if (graph_.from(path.front()) == graph_.to(path.back())) {  // A ring's start is no end.
        std::ranges::rotate(path, std::ranges::find_if_not(path, [this](Arc arc) { return isTraced(arc); }));
      }
      for (auto first = path.begin(); first != path.end();) {
        const auto last = std::find_if(first, path.end(), [this](Arc arc) { return !isTraced(arc); });
        if (first != last) {
          addFeatures({first, last}, features);
        }
        first = last == path.end() ? last : last + 1;
      }
    }
    return features;
  }

 private:
  [[nodiscard]] bool isTraced(Arc arc) const {
    return graph_.edges[arc.link].source >= firstTraced_ && !graph_.edges[arc.link].isFrame();
  }
  [[nodiscard]] bool isTraced(const Path& path) const {
    return std::ranges::all_of(path, [this](Arc arc) { return isTraced(arc); });
  }

  // Those that are empty go.
  void renode(std::vector<Piece> pieces) {
    if (std::erase_if(pieces, [](const Piece& piece) { return piece.points.empty(); }) > 0 ||
        pieces.size() != graph_.edges.size()) {
      graph_ = noded(pieces);
    }
  }

  void dropSpurs(double shortest) {
    std::vector<Piece> pieces = graph_.edges;

    for (const Path& branch : graph_.branches()) {
      const int first = graph_.from(branch.front());
      const int last = graph_.to(branch.back());
      const bool isAlone = graph_.nodes[first].degree + graph_.nodes[last].degree == (first == last ? 4 : 2);
      const double longest = (first == last ? 2 : 1) * (isAlone ? shortest : kLongestSpur);
      if ((graph_.nodes[first].isLooseEnd() || graph_.nodes[last].isLooseEnd() || first == last) && isTraced(branch) &&
          lengthOf(graph_.pointsAlong(branch)) < longest) {
        std::ranges::for_each(branch, [&pieces](Arc arc) { pieces[arc.link].points.clear(); });
      }
    }
    renode(std::move(pieces));
  }

  [[nodiscard]] bool isDoubtful(Arc arc) const {
    return isTraced(arc) && graph_.edges[arc.link].source >= firstDoubtful_;
  }

  // Whether the arc goes straight on from a sure line, across another.
  [[nodiscard]] bool isTip(Arc arc) const {
    const std::vector<Arc> arcs = graph_.curvesAt(graph_.from(arc));
    const Arc opposite = arcs[(std::ranges::find(arcs, arc) - arcs.begin() + 2) % countOf(arcs)];
    return arcs.size() == 4 && !isDoubtful(opposite) &&
           -headingOf(graph_.pointsOf(arc)).dot(headingOf(graph_.pointsOf(opposite))) > kStraight;
  }

  void dropDoubtful() {
    std::vector<Piece> pieces = graph_.edges;
    for (const Path& branch : graph_.branches()) {
      for (const Arc arc : isTip(branch.front()) || isTip(branch.back().reversed()) ? std::span<const Arc>() : branch) {
        if (isDoubtful(arc)) {
          pieces[arc.link].points.clear();
        }
      }
    }
    renode(std::move(pieces));
  }

  // The two other arms at the node that the arc leaves.
  [[nodiscard]] std::vector<Arm> armsBeside(Arc bridge) const {
    std::vector<Arm> arms;
    for (const Arc arc : graph_.nodes[graph_.from(bridge)].arcs) {
      if (arc != bridge) {
        const Polyline line = graph_.pointsOf(arc);
        const double inset = isTraced(arc) ? std::min(kBlur, lengthOf(line) / 3) : 0;
        const Polyline rest = shortened(line, inset, 0);
        arms.push_back({arc, inset, rest.front(), headingOf(rest)});
      }
    }
    return arms;
  }

  // Whether one line could run from one arm to the other. A gentle arc meets its chord at equal angles.
  static bool areOneLine(const Arm& a, const Arm& b) {
    const Point chord = b.start - a.start;
    return -a.heading.dot(b.heading) > kStraight && chord.dot(b.heading) > 0 &&
           std::abs(chord.cross(unit(b.heading - a.heading))) < kSidestep + 0.1 * cv::norm(chord);
  }

  // If the branch is all that two lines share as they cross, gives each its own way instead. Returns whether it did.
  bool uncross(const Path& bridge, std::vector<Piece>& pieces) const {
    const std::vector<Arm> near = armsBeside(bridge.front());
    const std::vector<Arm> far = armsBeside(bridge.back().reversed());
    // Arcs are in the order of their angles, so the lines cross if each keeps its turn after the bridge.
    const auto isNextAfter = [this](Arc first, Arc second) {
      const std::vector<Arc>& arcs = graph_.nodes[graph_.from(first)].arcs;
      return arcs[(std::ranges::find(arcs, first) - arcs.begin() + 1) % 3] == second;
    };
    const int twist =
        isNextAfter(bridge.front(), near[0].arc) == isNextAfter(bridge.back().reversed(), far[0].arc) ? 0 : 1;
    const std::array lines{std::pair(near[0], far[twist]), std::pair(near[1], far[1 - twist])};
    // A given bridge stays, as the way of the line that it is a part of.
    const auto isFree = [&](const std::pair<Arm, Arm>& line) {
      return isTraced(bridge) || (isTraced(line.first.arc) && isTraced(line.second.arc));
    };
    const auto isStraight = [&](const auto& line) { return !isFree(line) || areOneLine(line.first, line.second); };
    const auto isGone = [&pieces](const Arm& arm) { return pieces[arm.arc.link].points.empty(); };
    if (!std::ranges::all_of(lines, isStraight) || std::ranges::count_if(lines, isFree) != (isTraced(bridge) ? 2 : 1) ||
        std::ranges::any_of(near, isGone) || std::ranges::any_of(far, isGone)) {
      return false;
    }
    for (const Arc arc : isTraced(bridge) ? std::span(bridge) : std::span<const Arc>()) {
      pieces[arc.link].points.clear();
    }
    for (const auto& [a, b] : lines) {
      if (isFree({a, b})) {
        for (const Arm& arm : {a, b}) {
          Polyline& points = pieces[arm.arc.link].points;
          points = shortened(points, arm.arc.side == 0 ? arm.inset : 0, arm.arc.side == 0 ? 0 : arm.inset);
          (arm.arc.side == 0 ? points.front() : points.back()) = arm.start;
        }
        const Arc kin = isTraced(a.arc) ? a.arc : isTraced(b.arc) ? b.arc : bridge.front();
        pieces.push_back({{a.start, b.start}, graph_.edges[kin.link].source});
      }
    }
    return true;
  }

  void uncross() {
    std::vector<std::pair<double, Path>> bridges;
    const auto isFork = [this](int node) { return graph_.nodes[node].degree == 3 && !graph_.nodes[node].isOnFrame(); };
    for (Path& branch : graph_.branches()) {
      const int first = graph_.from(branch.front());
      const int last = graph_.to(branch.back());
      if (first != last && isFork(first) && isFork(last)) {
        if (const double length = lengthOf(graph_.pointsAlong(branch)); length <= kLongestBridge) {
          bridges.emplace_back(length, std::move(branch));
        }
      }
    }
    std::ranges::stable_sort(bridges, {}, &std::pair<double, Path>::first);
    std::vector<Piece> pieces = graph_.edges;
    std::vector<bool> isDone(graph_.nodes.size());
    for (const auto& [length, bridge] : bridges) {
      const int first = graph_.from(bridge.front());
      const int last = graph_.to(bridge.back());
      if (!isDone[first] && !isDone[last] && uncross(bridge, pieces)) {
        isDone[first] = isDone[last] = true;
      }
    }
    renode(std::move(pieces));
  }

  // The vertices at which the line turns most, of each stretch that turns too sharply.
  static std::vector<int> cornersOf(const Polyline& line) {
    std::vector<double> along(line.size());
    for (size_t i = 1; i < line.size(); ++i) {
      along[i] = along[i - 1] + cv::norm(line[i] - line[i - 1]);
    }
    const auto pointThere = [&](double distance) {
      const auto next = std::lower_bound(along.begin() + 1, along.end() - 1, distance) - along.begin();
      return Segment{line[next - 1], line[next]}.at((distance - along[next - 1]) / (along[next] - along[next - 1]));
    };
    std::vector<int> corners;
    double sharpest = 1;
    for (int i = 1; i + 1 < countOf(line); ++i) {
      if (along[i] < kHeadingSpan || along[i] > along.back() - kHeadingSpan) {
        continue;
      }
      const double straightness =
          unit(line[i] - pointThere(along[i] - kHeadingSpan)).dot(unit(pointThere(along[i] + kHeadingSpan) - line[i]));
      const bool isSameBend = !corners.empty() && along[i] - along[corners.back()] < kHeadingSpan;
      if (straightness < (isSameBend ? sharpest : kCorner)) {
        corners.resize(corners.size() + (isSameBend ? 0 : 1));
        corners.back() = i;
        sharpest = straightness;
      }
    }
    return corners;
  }

  void addFeatures(std::span<const Arc> path, std::vector<Contour>& features) const {
    double length = 0;
    double likely = 0;
    for (const Arc arc : path) {
      const Piece& edge = graph_.edges[arc.link];
      length += lengthOf(edge.points);
      likely += lengthOf(edge.points) * contours_[edge.source - firstTraced_].probability;
    }
    const Polyline line = graph_.pointsAlong(path);
    // A ring stays one: a small one turns sharply everywhere.
    std::vector<int> ends = form_ == Form::Lines && line.front() != line.back() ? cornersOf(line) : std::vector<int>();
    ends.push_back(countOf(line) - 1);
    for (int start = 0; const int end : ends) {
      features.push_back({{line.begin() + start, line.begin() + end + 1}, static_cast<float>(likely / length)});
      start = end;
    }
  }

  std::vector<Contour> contours_;
  int firstTraced_;  // The sources before it are the given lines.
  int firstDoubtful_;
  Form form_;
  PlanarGraph graph_;
};

}  // namespace

std::vector<Contour> untangled(std::vector<Contour> contours, std::vector<Contour> doubtful,
                               std::span<const Polyline> given, Form form, cv::Size plane) {
  return Untangler(std::move(contours), std::move(doubtful), given, form, plane).run(kHeadingSpan);
}

std::vector<Polyline> untangled(std::vector<Polyline> lines, cv::Size mask) {
  std::vector<Contour> contours(lines.size());
  std::ranges::transform(lines, contours.begin(), [](Polyline& line) { return Contour{std::move(line)}; });
  contours = Untangler(std::move(contours), {}, {}, Form::Outlines, mask).run(0);
  lines.resize(contours.size());
  std::ranges::transform(contours, lines.begin(), [](Contour& contour) { return std::move(contour.points); });
  return lines;
}

}  // namespace limn
