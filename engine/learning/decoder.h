// From the mixtures' and the dictionary's matches to the probability of an edge at each pixel.
#pragma once

#include "engine/learning/marking.h"
#include "engine/learning/matcher.h"

namespace limn {

struct DecoderInput {
  const Responses& responses;
  int level;
  const Matcher& matcher;
  const cv::Mat1f& response;        // Of the weighted detectors,
  std::array<float, 2> responseOn;  // and its mean under the edge marks and under the not-edge marks.
  const MarkingMap& marks;
};

struct Decoded {
  cv::Mat1f probabilities;  // At the working level.
  // At half of that. The curve descriptors' matches, as matchRow gives them: by mixture, anywhere and nearby, each for
  // edges and then for not-edges.
  Planes matches;
};

[[nodiscard]] Decoded decode(const Network& decoder, const DecoderInput& input, const std::stop_token& stop);

}  // namespace limn
