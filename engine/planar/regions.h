#pragma once

#include <map>

#include "engine/planar/curve_graph.h"
#include "engine/planar/faces.h"

namespace limn {

// A face of a class's graph that counts: a cell, a block between lines, or an object.
struct Region {
  Rings rings;
  double area = 0;     // In square pixels.
  Spot spot{};         // Well inside it.
  bool isCut = false;  // The image's border or an excluded area closes it.
  int number = 0;
  int face = 0;
};

// In reading order, and without numbers. Curves that part nothing make none.
[[nodiscard]] std::vector<Region> regionsOf(const CurveGraph& graph, const Faces& faces);

// The smallest that holds the spot, of its class unless it names none; or null.
[[nodiscard]] const Region* regionAt(std::span<const Region> regions, const Spot& spot);

// Numbers the regions of all classes from 1, slice after slice. A region takes the number of the one of its class on
// the slice before if each overlaps the other more than any that is still free.
class RegionNumbering {
 public:
  explicit RegionNumbering(std::vector<Pin> pins) : pins_(std::move(pins)) {}

  void number(std::vector<Region>& regions, int slice);

 private:
  void inherit(std::vector<Region>& regions, const std::vector<bool>& isDecided) const;

  std::vector<Pin> pins_;
  std::map<size_t, int> linkedNumbers_;  // By pin, once its earlier slice has been numbered.
  std::vector<Region> previous_;
  int last_ = 0;
};

}  // namespace limn
