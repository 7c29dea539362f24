#pragma once

#include "engine/pipeline/focus.h"

namespace limn {

// Says what the user's marks and areas make of each ridge in one window, at the focus's level.
class MarkingMap {
 public:
  MarkingMap(const Responses& responses, const Focus& focus, const Guidance& guidance);

  // A ridge takes a mark's marking if it runs along the mark. One that only crosses it does not.
  [[nodiscard]] Marking of(std::span<const Point> ridge) const;
  [[nodiscard]] const std::vector<Polyline>& edges() const { return edges_; }

 private:
  struct Stamp {
    Marking marking;
    Point direction;  // Zero if any will do.
  };

  void stamp(const Polyline& line, Marking marking, bool isDirected);

  cv::Mat1i stampAt_;
  std::vector<Stamp> stamps_{{Marking::None, {}}};
  std::vector<Polyline> edges_;
  Zones zones_;
  Point origin_;
  double scale_;
};

}  // namespace limn
