#include "engine/learning/decoder.h"

#include <opencv2/core.hpp>

#include "engine/kernels/rows.h"

namespace limn {
namespace {

// The planes of both inputs, in the order and with the gains of the training recipe:
//   half size:  6 matches, 4 of the response, 2 of marks, 4 of the summary, the guide;
//   a quarter:  9 matches, 7 of the summary, the guide.
constexpr int kCues = 16;
constexpr int kResponsePlane = 6;
constexpr int kMarkPlane = 10;
constexpr float kResponseGain = 3;
constexpr float kGain = 2;

cv::Mat1f planeOf(std::span<const Polyline> marks, cv::Size size) {
  cv::Mat1f plane(size, 0.0F);
  for (const Polyline& line : marks) {
    for (const cv::Point pixel : pixelsUnder(transformed(line, 0.5), size)) {
      plane(pixel) = kGain;
    }
  }
  return plane;
}

class Cues {
 public:
  explicit Cues(const DecoderInput& input)
      : input_(input),
        descriptors_(input.responses.descriptors[input.level]),
        marks_{planeOf(input.marks.edges(), descriptors_.curves.size()),
               planeOf(input.marks.notEdges(), descriptors_.curves.size())} {
    const Matcher::Summary& own = input.matcher.summary;
    summary_ = {own.edges,        own.notEdges,     input.responseOn[0], input.responseOn[1],
                own.sideContrast, own.markContrast, own.edgeSpread};
    const cv::Size padding = descriptors_.curves.size() * 2 - input.response.size();
    cv::copyMakeBorder(input.response, roots_, 0, padding.height, 0, padding.width, cv::BORDER_REFLECT);
    cv::sqrt(roots_, roots_);
  }

  void readFine(int y, std::span<float> row, const Planes& matches) const {
    const int width = descriptors_.curves.size().width;
    cv::Mat1f planes = matchesOf(input_.matcher.curves, descriptors_.curves, descriptors_.fineGuide, y, kMarkPlane + 2);
    matches.setRow(y, planes(cv::Rect(0, 0, width, kResponsePlane)));
    for (int part = 0; part < 4; ++part) {
      const float* roots = roots_[2 * y + part / 2] + part % 2;
      float* plane = planes[kResponsePlane + part];
      for (int x = 0; x < width; ++x) {
        plane[x] = kResponseGain * roots[2 * x];
      }
    }
    for (const int kind : {0, 1}) {
      std::copy_n(marks_.at(kind)[y], width, planes[kMarkPlane + kind]);
    }
    interleave(planes, row);
  }

  void readCoarse(int y, std::span<float> row) const {
    const MatchTables& tables = input_.matcher.regions;
    interleave(matchesOf(tables, descriptors_.regions, descriptors_.coarseGuide, y, 3 * countOf(tables.roles)), row);
  }

 private:
  // With the summary from plane `firstOfSummary` on, and the guide.
  [[nodiscard]] cv::Mat1f matchesOf(const MatchTables& tables, const Planes& descriptor, const Planes& guide, int y,
                                    int firstOfSummary) const {
    const int width = roundUp(descriptor.size().width, kMatchRun);
    cv::Mat1f values(descriptor.depth(), width, 0.0F);
    descriptor.getRow(y, values);
    const Point corner = Point(input_.responses.window.tl()) / scaleOf(input_.level);
    const Point first = (corner + descriptor.scale() * centreOf({0, y})) / kNearby;
    cv::Mat1f planes(kCues + guide.depth(), width);
    matchRow(tables, values, first, static_cast<float>(descriptor.scale() / kNearby), planes);
    for (int plane = firstOfSummary; plane < kCues; ++plane) {
      std::fill_n(planes[plane], width, kGain * summary_.at(plane - firstOfSummary));
    }
    guide.getRow(y, planes.rowRange(kCues, planes.rows));
    return planes;
  }

  static void interleave(const cv::Mat1f& planes, std::span<float> row) {
    const int width = countOf(row) / planes.rows;
    cv::transpose(planes.colRange(0, width), cv::Mat1f(width, planes.rows, row.data()));
  }

  const DecoderInput& input_;
  const Descriptors& descriptors_;
  std::array<cv::Mat1f, 2> marks_;
  std::array<float, 7> summary_{};
  cv::Mat1f roots_;  // Of the response.
};

}  // namespace

Decoded decode(const Network& decoder, const DecoderInput& input, const std::stop_token& stop) {
  const Descriptors& descriptors = input.responses.descriptors[input.level];
  const cv::Size half = descriptors.curves.size();
  const Cues cues(input);
  const Planes matches(half * 2, 2, kResponsePlane);
  const std::array inputs{NetworkInput{{half, kCues + descriptors.fineGuide.depth()},
                                       [&](int y, auto row) { cues.readFine(y, row, matches); }},
                          NetworkInput{{half / 2, kCues + descriptors.coarseGuide.depth()},
                                       [&](int y, auto row) { cues.readCoarse(y, row); }}};
  const cv::Mat1w plane(half * 2);
  const RowWriter write = [&](int y, std::span<const float> row) {
    spreadLogits(byChannel(row, half.width, 4), y, plane);
  };
  forward(decoder, inputs, {&write, 1}, stop);
  cv::Mat1f probabilities;
  plane(cv::Rect({}, input.response.size())).convertTo(probabilities, CV_32F, 1 / kCertain);
  return {probabilities, matches};
}

}  // namespace limn
