// Training a copy of the encoder on the user's work.
#pragma once

#include "engine/network/network.h"
#include "engine/training/crop_pool.h"

namespace limn {

// A copy that takes that many channels, and has a head for each row of `mixes`. A head starts as that mix of the logits
// of the encoder's detectors.
[[nodiscard]] Network withHeads(const Network& encoder, const cv::Mat1f& mixes, int channels);

// The steps' numbers choose the crops. `onStep` is called after each, with the share of them that is done.
[[nodiscard]] Network fineTuned(Network network, CropPool& crops, cv::Range steps,
                                const std::function<void(double)>& onStep, const std::stop_token& stop);

}  // namespace limn
