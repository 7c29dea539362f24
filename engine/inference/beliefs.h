// What a field of beliefs says about cells and pixels.
#pragma once

#include <opencv2/core/mat.hpp>

#include "engine/dictionary/dictionary.h"
#include "engine/inference/field.h"

namespace limn {

// Of whether the cell holds an edge at all, in bits. Doubt between two nearly equal patches is of
// no interest to the user.
[[nodiscard]] float entropyOf(std::span<const State> beliefs);

// The probability that an edge passes through a pixel or one of its eight neighbours in the cell.
[[nodiscard]] float probabilityNear(const Field& beliefs, const Dictionary& dictionary, cv::Point pixel);

// Adds `weight` times the probability that an edge passes through each pixel.
void addProbabilities(const Field& beliefs, const Dictionary& dictionary, float weight, cv::Mat1f& plane);

// Adds `weight` times the entropy of each pixel's cell.
void addEntropies(const Field& beliefs, const Dictionary& dictionary, float weight, cv::Mat1f& plane);

}  // namespace limn
