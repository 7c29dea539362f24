#include "engine/contours/stitching.h"

#include <map>

#include "engine/core/numbers.h"

namespace limn {
namespace {

struct CutEnd {
  double along;  // Its place on the border.
  int tile;
  Arc arc;  // The piece, entered at this end.
};

struct Pieces {
  std::vector<Contour> contours;
  // By whether the border is vertical, and where it is.
  std::map<std::pair<bool, long>, std::vector<CutEnd>> cutEnds;
};

void noteCutEnd(Pieces& pieces, Point end, const cv::Rect& core, cv::Size image, int tile, Arc arc) {
  const auto isCut = [](double value, int low, int high, int size) {
    return (low > 0 && std::abs(value - low) < 1e-6) || (high < size && std::abs(value - high) < 1e-6);
  };
  if (isCut(end.x, core.x, core.br().x, image.width)) {
    pieces.cutEnds[{true, std::lround(end.x)}].push_back({.along = end.y, .tile = tile, .arc = arc});
  } else if (isCut(end.y, core.y, core.br().y, image.height)) {
    pieces.cutEnds[{false, std::lround(end.y)}].push_back({.along = end.x, .tile = tile, .arc = arc});
  }
}

Pieces cutToCores(std::span<const TileContours> tiles, cv::Size image) {
  Pieces pieces;
  for (int tile = 0; tile < countOf(tiles); ++tile) {
    const cv::Rect& core = tiles[tile].core;
    for (const Contour& contour : tiles[tile].contours) {
      std::vector<Polyline> parts = clipped(contour.points, core);
      if (parts.size() > 1 && parts.back().back() == parts.front().front()) {  // A ring's start is no end.
        parts.front().insert(parts.front().begin(), parts.back().begin(), parts.back().end() - 1);
        parts.pop_back();
      }
      for (Polyline& part : parts) {
        if (lengthOf(part) > 0) {
          noteCutEnd(pieces, part.front(), core, image, tile, {countOf(pieces.contours), 0});
          noteCutEnd(pieces, part.back(), core, image, tile, {countOf(pieces.contours), 1});
          pieces.contours.push_back({.points = std::move(part), .probability = contour.probability});
        }
      }
    }
  }
  return pieces;
}

Contour concatenated(std::span<const Contour> pieces, const Path& path, bool closed) {
  Contour whole;
  double length = 0;
  double weighted = 0;
  for (const Arc arc : path) {
    Polyline points = pieces[arc.link].points;
    if (arc.side == 1) {
      std::ranges::reverse(points);
    }
    whole.points.insert(whole.points.end(), points.begin() + (whole.points.empty() ? 0 : 1), points.end());
    length += lengthOf(points);
    weighted += lengthOf(points) * pieces[arc.link].probability;
  }
  if (closed) {
    whole.points.back() = whole.points.front();
  }
  whole.probability = static_cast<float>(weighted / length);
  return whole;
}

}  // namespace

std::vector<Contour> stitched(std::span<const TileContours> tiles, cv::Size image, double reach) {
  Pieces pieces = cutToCores(tiles, image);
  Continuations onward(pieces.contours.size());
  for (auto& [border, ends] : pieces.cutEnds) {
    std::ranges::stable_sort(ends, {}, &CutEnd::along);
    for (size_t i = 0; i + 1 < ends.size(); ++i) {
      if (ends[i].tile != ends[i + 1].tile && ends[i + 1].along - ends[i].along <= reach) {
        connect(onward, ends[i].arc, ends[i + 1].arc);
        ++i;
      }
    }
  }
  std::vector<Contour> contours;
  for (const Path& path : pathsThrough(onward, [](int /*piece*/) { return true; })) {
    const bool closed = onward[path.front().link][path.front().side].has_value();
    contours.push_back(concatenated(pieces.contours, path, closed));
  }
  return contours;
}

}  // namespace limn
