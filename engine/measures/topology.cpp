#include "engine/measures/topology.h"

#include <geos_c.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>

#include "engine/core/area.h"
#include "engine/core/error.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr double kSmallestRegion = 2;
constexpr double kBorderWidth = 2;

class Geos {
 public:
  using Shape = std::unique_ptr<GEOSGeometry, std::function<void(GEOSGeometry*)>>;

  [[nodiscard]] GEOSContextHandle_t operator*() const { return context_.get(); }

  [[nodiscard]] Shape own(GEOSGeometry* shape) const {
    if (shape == nullptr) {
      throw Error("The curves' crossings could not be worked out.");
    }
    return {shape, [this](GEOSGeometry* owned) { GEOSGeom_destroy_r(**this, owned); }};
  }

  // Each runs on a little past its ends, so that an end that touches a curve crosses it.
  [[nodiscard]] Shape linesOf(std::span<const Polyline* const> curves) const {
    std::vector<GEOSGeometry*> lines;
    for (const Polyline* curve : curves) {
      Polyline line = *curve;
      if (line.front() != line.back()) {
        line.insert(line.begin(), line.front() - tangentAt(*curve, 0, 1) * kTouching);
        line.push_back(line.back() + tangentAt(*curve, countOf(*curve) - 1, 1) * kTouching);
      }
      if (lengthOf(line) > 0) {
        lines.push_back(GEOSGeom_createLineString_r(
            **this, GEOSCoordSeq_copyFromBuffer_r(**this, &line.front().x, line.size(), 0, 0)));
      }
    }
    return own(GEOSGeom_createCollection_r(**this, GEOS_MULTILINESTRING, lines.data(), lines.size()));
  }

  [[nodiscard]] std::vector<const GEOSGeometry*> partsOf(const Shape& shape) const {
    std::vector<const GEOSGeometry*> parts(
        GEOSisEmpty_r(**this, shape.get()) != 0 ? 0 : GEOSGetNumGeometries_r(**this, shape.get()));
    for (int i = 0; i < countOf(parts); ++i) {
      parts[i] = GEOSGetGeometryN_r(**this, shape.get(), i);
    }
    return parts;
  }

  [[nodiscard]] Polyline pointsOf(const GEOSGeometry* line) const {
    Polyline points(GEOSGeomGetNumPoints_r(**this, line));
    GEOSCoordSeq_copyToBuffer_r(**this, GEOSGeom_getCoordSeq_r(**this, line), &points.front().x, 0, 0);
    return points;
  }

 private:
  std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> context_{GEOS_init_r(), GEOS_finish_r};
};

// Nodes joined by no more than the overshoots count as one.
void countNodes(Topology& topology, const std::vector<Polyline>& edges, cv::Size image) {
  using Place = std::pair<double, double>;
  std::map<Place, Place> merged;
  const auto nodeAt = [&merged](Point point) {
    Place place(point.x, point.y);
    for (auto next = merged.find(place); next != merged.end(); next = merged.find(place)) {
      place = next->second;
    }
    return place;
  };
  const auto isStub = [](const Polyline& edge) { return lengthOf(edge) < 2 * kTouching + 0.01; };
  for (const Polyline& edge : edges) {
    if (isStub(edge) && nodeAt(edge.front()) != nodeAt(edge.back())) {
      merged.emplace(nodeAt(edge.front()), nodeAt(edge.back()));
    }
  }
  std::map<Place, int> degrees;
  for (const Polyline& edge : edges) {
    if (!isStub(edge)) {
      ++degrees[nodeAt(edge.front())];
      ++degrees[nodeAt(edge.back())];
    }
  }
  for (const auto& [place, degree] : degrees) {
    topology.ends += static_cast<int>(degree == 1 && !isAtBorder({place.first, place.second}, image));
    topology.branchings += static_cast<int>(degree == 3);
    topology.crossings += static_cast<int>(degree > 3);
  }
}

}  // namespace

bool isAtBorder(Point point, cv::Size image) {
  return std::min({point.x, point.y, image.width - point.x, image.height - point.y}) < kBorderWidth;
}

Topology topologyOf(std::span<const Polyline* const> curves, cv::Size image) {
  const Geos geos;
  const Geos::Shape noded = geos.own(GEOSUnaryUnion_r(*geos, geos.linesOf(curves).get()));
  std::vector<Polyline> edges;
  for (const GEOSGeometry* edge : geos.partsOf(noded)) {
    edges.push_back(geos.pointsOf(edge));
  }
  Topology topology;
  countNodes(topology, edges, image);

  const GEOSGeometry* input = noded.get();
  const Geos::Shape polygons = geos.own(GEOSPolygonize_r(*geos, &input, 1));
  for (const GEOSGeometry* polygon : geos.partsOf(polygons)) {
    Region region{.rings = {geos.pointsOf(GEOSGetExteriorRing_r(*geos, polygon))}};
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(*geos, polygon); ++hole) {
      region.rings.push_back(geos.pointsOf(GEOSGetInteriorRingN_r(*geos, polygon, hole)));
    }
    GEOSArea_r(*geos, polygon, &region.area);
    if (region.area >= kSmallestRegion) {
      topology.regions.push_back(std::move(region));
    }
  }
  return topology;
}

Polyline reachingBorder(Polyline line, cv::Size image) {
  for (int side = 0; side < 2 && line.front() != line.back(); ++side) {
    std::ranges::reverse(line);
    const Point end = line.back();
    const Point onBorder = nearestPoint(outlineOf(cv::Rect({}, image)), end);
    if (isAtBorder(end, image) && onBorder != end) {
      line.push_back(onBorder);
    }
  }
  return line;
}

std::vector<Region> partitionBy(std::span<const Polyline* const> curves, cv::Size image) {
  std::vector<Polyline> lines{outlineOf(cv::Rect({}, image))};
  std::ranges::transform(curves, std::back_inserter(lines),
                         [image](const Polyline* curve) { return reachingBorder(*curve, image); });
  std::vector<const Polyline*> all(lines.size());
  std::iota(all.begin(), all.end(), lines.data());
  return topologyOf(all, image).regions;
}

}  // namespace limn
