#include "engine/pipeline/tile_beliefs.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/stop.h"
#include "engine/inference/beliefs.h"
#include "engine/inference/evidence.h"
#include "engine/inference/propagation.h"
#include "engine/pipeline/odds.h"

namespace limn {
namespace {

// Neighbouring pixels are far from independent, so each carries only part of its link's log-odds.
constexpr float kPixelShare = 0.8F;
constexpr float kLengthBonus = 0.6F;  // Offsets the prior's price of a curve, per pixel.
constexpr float kMostLogOdds = 3;
constexpr float kBackground = -1.5F;
constexpr float kBeside = 0.5F;  // No patch fits a crest exactly: pixels beside one keep this share.
// Loopy beliefs are overconfident. This blend with the link's own log-odds is calibrated.
constexpr float kBeliefWeight = 0.3F;
constexpr float kOwnWeight = 0.5F;
constexpr float kBeliefFloor = 0.02F;
constexpr int kSweeps = 4;
constexpr double kTolerance = 0.1;

float ratioOf(float logOdds, Marking marking) {
  if (marking != Marking::None && marking != Marking::Ignored && marking != Marking::Excluded) {
    return marking == Marking::Edge ? kMarkedRatio : -kMarkedRatio;
  }
  return kLengthBonus + kPixelShare * std::clamp(logOdds, -kMostLogOdds, kMostLogOdds);
}

using Painter = void (*)(const Field&, const Dictionary&, float, cv::Mat1f&);

cv::Mat1b pictureOf(std::span<const Field> grids, const Dictionary& dictionary, cv::Size size, Painter paint) {
  cv::Mat1f plane(size, 0.0F);
  for (const Field& grid : grids) {
    paint(grid, dictionary, 255.0F / static_cast<float>(grids.size()), plane);
  }
  cv::Mat1b picture;
  plane.convertTo(picture, CV_8U);
  return picture;
}

}  // namespace

TileBeliefs::TileBeliefs(const Tile& tile, Candidates candidates, std::shared_ptr<const Lesson> lesson, Stages stages,
                         const std::stop_token& stop)
    : tile_(tile),
      candidates_(std::move(candidates)),
      lesson_(std::move(lesson)),
      sweepCount_(stages.propagate ? kSweeps : 0),
      logOdds_(logOddsOf(candidates_, *lesson_)) {
  const Grids grids = infer(nullptr, stop);
  for (int link = 0; link < countOf(logOdds_); ++link) {
    const std::span<const Point> points = candidates_.graph.pointsOf(link);
    float belief = 0;
    for (const Field& grid : grids) {
      for (const size_t i : {points.size() / 4, 3 * points.size() / 4}) {
        belief += probabilityNear(grid, lesson_->dictionary, pixelAt(points[i])) / 4;
      }
    }
    belief = std::clamp(belief, kBeliefFloor, 1 - kBeliefFloor);
    probabilities_.push_back(logistic(kBeliefWeight * logit(belief) + kOwnWeight * logOdds_[link]));
  }
}

cv::Mat1f TileBeliefs::ratios() const {
  cv::Mat1f framed(candidates_.response.size() + cv::Size(2, 2), kBackground);
  const auto row = static_cast<std::ptrdiff_t>(framed.step1());
  cv::Mat1f plane = framed(cv::Rect({1, 1}, candidates_.response.size()));
  for (int link = 0; link < countOf(logOdds_); ++link) {
    const float ratio = ratioOf(logOdds_[link], candidates_.markings[link]);
    const float beside = std::min(ratio, kBeside * std::min(ratio, ratioOf(kMostLogOdds, Marking::None)));
    for (const Point point : candidates_.graph.pointsOf(link)) {
      float* pixel = &plane(pixelAt(point));
      for (const std::ptrdiff_t step : {-row, std::ptrdiff_t{-1}, std::ptrdiff_t{1}, row}) {
        pixel[step] = ratio < kBackground ? ratio : std::max(pixel[step], beside);
      }
      *pixel = ratio < kBackground ? ratio : std::max(*pixel, ratio);
    }
  }
  return plane;
}

TileBeliefs::Grids TileBeliefs::infer(std::vector<Grids>* sweeps, const std::stop_token& stop) const {
  const cv::Mat1f plane = ratios();
  Grids grids;
  for (int grid = 0; grid < countOf(grids); ++grid) {
    PropagationOptions options{.maxSweeps = sweepCount_};
    if (sweeps != nullptr) {
      sweeps->resize(sweepCount_ + 1);
      options.observer = [&, sweep = 0](const Field& beliefs) mutable { sweeps->at(sweep++).at(grid) = beliefs; };
    }
    const int shift = grid * lesson_->dictionary.cellSize() / 2;
    grids.at(grid) =
        propagate(evidenceOf(plane, kBackground, lesson_->dictionary, shift), lesson_->affinity, options, stop);
  }
  return grids;
}

std::vector<Contour> TileBeliefs::contours(float threshold) const {
  const LinkingInput input{.graph = candidates_.graph,
                           .response = candidates_.response,
                           .probabilities = probabilities_,
                           .contrasts = candidates_.contrasts,
                           .markings = candidates_.markings,
                           .drawn = candidates_.drawn};
  std::vector<Contour> result = linkContours(input, threshold, kTolerance);
  for (Contour& contour : result) {
    contour.points = transformed(std::move(contour.points), scale(), tile_.window.tl());
  }
  return result;
}

std::vector<TileBeliefs::Doubt> TileBeliefs::doubts() const {
  // A stroke settles one piece of a curve, so the best piece is the one with the most entropy.
  std::vector<Doubt> ofPieces(candidates_.pieces.size(), {.place = {}, .entropy = 0});
  for (int link = 0; link < countOf(probabilities_); ++link) {
    if (candidates_.markings[link] == Marking::None) {
      Doubt& doubt = ofPieces[candidates_.pieceOf[link]];
      const float entropy =
          static_cast<float>(candidates_.graph.links[link].length) * binaryEntropy(probabilities_[link]);
      const Point place = candidates_.graph.pointsOf(link).front() * scale() + Point(tile_.window.tl());
      doubt.entropy += entropy;
      doubt.place += (place - doubt.place) * (entropy / std::max(doubt.entropy, 1e-6F));
    }
  }
  std::erase_if(ofPieces, [this](const Doubt& doubt) {
    return doubt.entropy == 0 || !tile_.core.contains(pixelAt(doubt.place));
  });
  return ofPieces;
}

cv::Mat1b TileBeliefs::guide() const {
  cv::Mat1b heights;
  candidates_.response.convertTo(heights, CV_8U, 150);
  const cv::Mat1b plain = heights.clone();
  for (int link = 0; link < countOf(probabilities_); ++link) {
    // In proportion across the ridge, so that its crest stays where it is.
    for (const Point point : candidates_.graph.pointsOf(link)) {
      const cv::Rect around = grown({pixelAt(point), cv::Size(1, 1)}, 2) & cv::Rect({}, heights.size());
      for (int k = 0; k < around.area(); ++k) {
        const cv::Point pixel = around.tl() + cv::Point(k % around.width, k / around.width);
        heights(pixel) = cv::saturate_cast<uchar>(plain(pixel) * (0.6 + 1.1 * probabilities_[link]));
      }
    }
  }
  return heights;
}

TileMaps TileBeliefs::maps(bool withSweeps, const std::stop_token& stop) const {
  std::vector<Grids> sweeps;
  const Grids grids = infer(withSweeps ? &sweeps : nullptr, stop);
  const cv::Size size = candidates_.response.size();
  TileMaps maps{.core = tile_.core,
                .place = {tile_.window.tl(), cv::Size2d(size) * scale()},
                .guide = guide(),
                .probability = pictureOf(grids, lesson_->dictionary, size, addProbabilities),
                .uncertainty = pictureOf(grids, lesson_->dictionary, size, addEntropies),
                .sweeps = {}};
  for (const Grids& sweep : sweeps) {
    throwIfStopped(stop);
    maps.sweeps.push_back(pictureOf(sweep, lesson_->dictionary, size, addProbabilities));
  }
  return maps;
}

void TileBeliefs::paint(cv::Mat1b& plane, bool thinned, const std::stop_token& stop) const {
  cv::Mat1b own(tile_.window.size(), 0);
  if (!thinned) {
    cv::resize(maps(false, stop).probability, own, {}, scale(), scale());
  }
  for (int link = 0; link < countOf(probabilities_) && thinned; ++link) {
    const std::span<const Point> points = candidates_.graph.pointsOf(link);
    const Marking marking = candidates_.markings[link];
    const float probability = marking == Marking::None ? probabilities_[link] : marking == Marking::Edge ? 1 : 0;
    for (const cv::Point pixel : pixelsUnder(transformed({points.begin(), points.end()}, scale()), own.size())) {
      own(pixel) = std::max(own(pixel), cv::saturate_cast<uchar>(255 * probability));
    }
  }
  cv::Mat core = plane(tile_.core);
  cv::max(core, cv::Mat(own(tile_.core - tile_.window.tl())), core);
}

}  // namespace limn
