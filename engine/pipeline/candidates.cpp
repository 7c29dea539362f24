#include "engine/pipeline/candidates.h"

#include "engine/core/plane.h"
#include "engine/pipeline/marking.h"

namespace limn {
namespace {

constexpr float kFloor = 0.16F;  // Ridges lower than this are not followed.
constexpr int kLinksPerPiece = 8;

float strengthOf(std::span<const Point> points, const cv::Mat1f& response) {
  float total = 0;
  for (const Point point : points) {
    total += response(pixelAt(point));
  }
  return std::clamp(total / static_cast<float>(points.size()), 0.02F, 0.99F);
}

// Of a line or a step.
float contrastAcross(std::span<const Point> points, const cv::Mat3f& colour) {
  constexpr double kFlank = 4;
  const Point middle = (points[points.size() / 2] + points[(points.size() - 1) / 2]) / 2;
  const Point along = unit(points.back() - points.front()) * kFlank;
  const cv::Vec3f centre = valueAt(colour, middle);
  const cv::Vec3f left = valueAt(colour, middle + Point(along.y, -along.x)) - centre;
  const cv::Vec3f right = valueAt(colour, middle - Point(along.y, -along.x)) - centre;
  return std::sqrt(left.dot(left) + right.dot(right));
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
  candidates.response.convertTo(heights, CV_8U, 200);
  for (const Polyline& line : candidates.drawn) {
    for (const cv::Point pixel : pixelsUnder(line, heights.size())) {
      heights(pixel) = 255;
    }
  }
  candidates.graph = graphOf(crestsOf(heights, cvRound(200 * kFloor)));
  for (int link = 0; link < countOf(candidates.graph.links); ++link) {
    candidates.strengths.push_back(strengthOf(candidates.graph.pointsOf(link), candidates.response));
    candidates.contrasts.push_back(
        contrastAcross(candidates.graph.pointsOf(link), responses.classical[focus.level].colour));
    candidates.markings.push_back(markings.of(candidates.graph.pointsOf(link)));
  }
  candidates.strands = strandsOf(candidates.graph, candidates.strengths);
  cutPieces(candidates, responses, focus.level);
  return candidates;
}

}  // namespace limn
