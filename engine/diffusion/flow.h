// A clean image I and its gradient field V from a noisy image I0, by descending
//   E = 1/2 int sqrt(g) [ C0 (I - I0)^2 + C1 |V - grad I0|^2 + C2 sum_f |grad f|_g^2 + C3 (curl V)^2 ]
// over f = I, V1, V2, where g is the metric of the surface (x, y, beta I, beta V1, beta V2).
#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <stop_token>
#include <vector>

namespace limn {

// One channel's planes. Slopes are per pixel, with y down.
struct DerivativeField {
  cv::Mat1f image;
  cv::Mat1f dx;
  cv::Mat1f dy;

  [[nodiscard]] DerivativeField operator()(const cv::Rect& part) const { return {image(part), dx(part), dy(part)}; }
  [[nodiscard]] std::array<cv::Mat1f, 3> planes() const { return {image, dx, dy}; }
  void copyTo(const DerivativeField& target) const {
    image.copyTo(target.image);
    dx.copyTo(target.dx);
    dy.copyTo(target.dy);
  }
};

// The image with its central differences, which are one-sided at the border.
[[nodiscard]] DerivativeField differencesOf(const cv::Mat1f& image);

// d/dy V1 - d/dx V2
[[nodiscard]] cv::Mat1f curlOf(const DerivativeField& field);

// Departures from the paper's scheme. These defaults make none.
struct Refinements {
  int stepsPerMetric = 1;  // Steps under one metric gather momentum: n of them go as far as n (n + 1) / 3.
  float firstBlur = 0;     // Of the fields that the first metric is taken from, in pixels.
  float metricBlur = 0;    // Of the metric itself.
  float betaGrowth = 1;    // From the first metric to the later ones, which see less noise.
  float slopeWeight = 1;   // Of V in the metric, beside I.
  float steepness = 0;     // g = identity + J + steepness J^2.
  float coupling = 0;      // V is held to this share of grad I, and to the rest of grad I0.
};

struct FlowParameters {
  float c0 = 0;
  float c1 = 0;
  float c2 = 0;
  float c3 = 0;
  std::vector<float> beta{};  // For each channel; they share the mean of their metrics. Empty for the Euclidean model.
  float step = 0;             // Shortened wherever it would be unstable.
  int iterations = 0;
  Refinements refinements{};
};

// Flows from `start`, which is also what the fidelity terms hold to. Nothing flows across its border.
[[nodiscard]] std::vector<DerivativeField> flow(const std::vector<DerivativeField>& start,
                                                const FlowParameters& parameters, const std::stop_token& stop = {});

}  // namespace limn
