#pragma once

#include "engine/contours/linking.h"
#include "engine/inference/field.h"
#include "engine/pipeline/lesson.h"
#include "engine/pipeline/result.h"

namespace limn {

// Belief propagation over one tile, conditioned on the marks in it.
class TileBeliefs {
 public:
  struct Doubt {
    Point place;
    float entropy;  // Bits times pixels, around the place.
  };

  TileBeliefs(const Tile& tile, Candidates candidates, std::shared_ptr<const Lesson> lesson, Stages stages,
              const std::stop_token& stop);

  // In image coordinates. They may run on into the halo.
  [[nodiscard]] std::vector<Contour> contours(float threshold) const;
  [[nodiscard]] std::vector<Doubt> doubts() const;
  [[nodiscard]] TileMaps maps(bool withSweeps, const std::stop_token& stop) const;

  // Raises the core's pixels in a plane of the whole image to their probability, with 255 for 1.
  void paint(cv::Mat1b& plane, bool thinned, const std::stop_token& stop) const;

 private:
  // Two grids, half a cell apart, so that a cell's border is no special place.
  using Grids = std::array<Field, 2>;

  // If `sweeps` is given, it receives the beliefs before the first sweep and after each.
  [[nodiscard]] Grids infer(std::vector<Grids>* sweeps, const std::stop_token& stop) const;
  [[nodiscard]] cv::Mat1f ratios() const;
  [[nodiscard]] cv::Mat1b guide() const;
  [[nodiscard]] double scale() const { return scaleOf(lesson_->focus.level); }

  Tile tile_;
  Candidates candidates_;
  std::shared_ptr<const Lesson> lesson_;
  int sweepCount_;
  std::vector<float> logOdds_;        // Of each link, before propagation.
  std::vector<float> probabilities_;  // And after.
};

}  // namespace limn
