#include "engine/pipeline/candidates.h"

#include "engine/core/plane.h"
#include "engine/pipeline/marking.h"

namespace limn {
namespace {

constexpr float kFloor = 0.08F;  // Ridges lower than this are not followed.
constexpr float kHazeDistance = 3;
constexpr float kHazeShare = 0.2F;
constexpr int kLinksPerPiece = 8;

// The crest's height, less some of the haze that the detectors spread where they cannot place an edge.
float strengthOf(std::span<const Point> points, const cv::Mat1f& response) {
  float total = 0;
  for (const Point point : points) {
    total += response(pixelAt(point));
  }
  const Point middle = points[points.size() / 2];
  const Point along = unit(points.back() - points.front()) * kHazeDistance;
  const Point across(along.y, -along.x);
  const float haze = (valueAt(response, middle + across) + valueAt(response, middle - across)) / 2;
  return std::clamp(total / static_cast<float>(points.size()) - kHazeShare * haze, 0.02F, 0.99F);
}

void cutPieces(Candidates& candidates, const Responses& responses, int level) {
  candidates.pieceOf.resize(candidates.graph.links.size());
  for (const Strand& strand : candidates.strands) {
    forEachPiece(std::span(strand), kLinksPerPiece, [&](std::span<const Arc> arcs) {
      float total = 0;
      for (const Arc arc : arcs) {
        candidates.pieceOf[arc.link] = countOf(candidates.pieces);
        total += candidates.strengths[arc.link];
      }
      const Polyline points = candidates.graph.pointsAlong(arcs);
      candidates.pieces.push_back({.traits = traitsOf(responses, level, points),
                                   .strength = total / static_cast<float>(arcs.size()),
                                   .length = countOf(points),
                                   .marking = candidates.markings[arcs[arcs.size() / 2].link]});
    });
  }
}

}  // namespace

Candidates candidatesIn(const Responses& responses, const Focus& focus, const Guidance& guidance) {
  Candidates candidates;
  candidates.response = focus.responseOf(responses);
  const MarkingMap markings(responses, focus, guidance);
  candidates.drawn = markings.edges();

  // An edge mark is a ridge even where no detector sees one, so that other ridges can meet it.
  cv::Mat1b heights;
  candidates.response.convertTo(heights, CV_8U, 255);
  for (const Polyline& line : candidates.drawn) {
    for (const cv::Point pixel : pixelsUnder(line, heights.size())) {
      heights(pixel) = 255;
    }
  }
  candidates.graph = graphOf(crestsOf(heights, cvRound(255 * kFloor)));
  for (int link = 0; link < countOf(candidates.graph.links); ++link) {
    candidates.strengths.push_back(strengthOf(candidates.graph.pointsOf(link), candidates.response));
    candidates.markings.push_back(markings.of(candidates.graph.pointsOf(link)));
  }
  candidates.strands = strandsOf(candidates.graph, candidates.strengths);
  cutPieces(candidates, responses, focus.level);
  return candidates;
}

}  // namespace limn
