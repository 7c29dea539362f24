#include "engine/pipeline/candidates.h"

#include <opencv2/imgproc.hpp>

#include "engine/core/plane.h"

namespace limn {
namespace {

constexpr float kFloor = 0.08F;  // Ridges lower than this are not followed.
constexpr int kMarkRadius = 2;   // Ridges this near to a mark are the marked curve.
constexpr float kHazeDistance = 3;
constexpr float kHazeShare = 0;
constexpr float kHazeMax = 0;
constexpr int kLinksPerPiece = 8;

// Stamps a disc along the line.
void stamp(cv::Mat1b& plane, const Polyline& line, Marking marking) {
  for (const cv::Point pixel : pixelsUnder(line, plane.size())) {
    cv::circle(plane, pixel, kMarkRadius, static_cast<int>(marking), cv::FILLED);
  }
}

Marking markingOf(std::span<const Point> points, const cv::Mat1b& marked) {
  std::array<int, 3> votes{};
  for (const Point point : points) {
    ++votes.at(marked(pixelAt(point)));
  }
  return static_cast<Marking>(std::ranges::max_element(votes) - votes.begin());
}

// The crest's height, less some of the haze around it.
float strengthOf(std::span<const Point> points, const cv::Mat1f& response) {
  float total = 0;
  for (const Point point : points) {
    total += response(pixelAt(point));
  }
  const Point middle = points[points.size() / 2];
  const Point along = unit(points.back() - points.front()) * kHazeDistance;
  const float left = valueAt(response, middle + Point(along.y, -along.x));
  const float right = valueAt(response, middle - Point(along.y, -along.x));
  return std::clamp(
      total / static_cast<float>(points.size()) - kHazeShare * std::min(left, right) - kHazeMax * std::max(left, right),
      0.02F, 0.99F);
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
                                   .length = countOf(points)});
    });
  }
}

}  // namespace

Candidates candidatesIn(const Responses& responses, const Focus& focus, std::span<const Reading* const> readings) {
  Candidates candidates;
  candidates.response = focus.responseOf(responses);
  cv::Mat1b heights;
  candidates.response.convertTo(heights, CV_8U, 255);
  cv::Mat1b marked(heights.size(), 0);
  for (const MarkKind kind : {MarkKind::NotEdge, MarkKind::Edge}) {
    for (const Reading* reading : readings) {
      for (const Polyline& whole : reading->kind == kind ? std::span(reading->course) : std::span<const Polyline>()) {
        for (const Polyline& stretch : clipped(whole, responses.window)) {
          const Polyline line = responses.toLevel(stretch, focus.level);
          stamp(marked, line, kind == MarkKind::Edge ? Marking::Edge : Marking::NotEdge);
          if (kind == MarkKind::Edge) {
            candidates.drawn.push_back(line);
          }
        }
      }
    }
  }
  // An edge mark is a ridge even where no detector sees one, so that other ridges can meet it.
  for (const Polyline& line : candidates.drawn) {
    for (const cv::Point pixel : pixelsUnder(line, heights.size())) {
      heights(pixel) = 255;
    }
  }

  candidates.graph = graphOf(crestsOf(heights, cvRound(255 * kFloor)));
  for (int link = 0; link < countOf(candidates.graph.links); ++link) {
    const std::span<const Point> points = candidates.graph.pointsOf(link);
    candidates.strengths.push_back(strengthOf(points, candidates.response));
    candidates.markings.push_back(markingOf(points, marked));
  }
  candidates.strands = strandsOf(candidates.graph, candidates.strengths);
  cutPieces(candidates, responses, focus.level);
  return candidates;
}

}  // namespace limn
