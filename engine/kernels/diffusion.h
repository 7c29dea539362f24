// The Beltrami flow's loops. Each runs over `count` consecutive floats (whole blocks) of planes that
// share one layout, with `row` floats from line to line and room around them to read neighbours.
#pragma once

#include <cstddef>

namespace limn {

struct Run {
  std::ptrdiff_t count;
  std::ptrdiff_t row;
};

// The planes of a symmetric 2 x 2 tensor.
struct Tensor {
  float* xx;
  float* xy;
  float* yy;
};

// The weight of each pixel's link to four of its neighbours; the other four hold theirs.
struct Stencil {
  float* right;
  float* down;
  float* downRight;
  float* downLeft;
};

// sums += (scale grad f)(scale grad f)^T, by central differences.
void addGradientProducts(Run run, const float* f, float scale, Tensor sums);

// With g = identity + J + steepness J^2, replaces J by sqrt(g) g^-1 and writes sqrt(g) to `area`.
void invertMetric(Run run, Tensor tensor, float steepness, float* area);

// The 3 x 3 scheme for div(tensor grad f).
void fillStencil(Run run, Tensor tensor, Stencil stencil);

struct Rates {
  float smoothing;  // C2
  float fidelity;   // C0 or C1
  float curl;       // C3, or zero
  float step;
};

// steps = rates.step, or less at pixels where that would be unstable.
void limitSteps(Run run, Stencil stencil, const float* area, Rates rates, float* steps);

// sqrt(g) (d/dy V1 - d/dx V2)
void weightedCurl(Run run, const float* v1, const float* v2, const float* area, float* curl);

// One field in one step.
struct Motion {
  const float* now;
  float* other;  // The field one step earlier; receives the field one step later.
  const float* target;
  const float* steps;
  // For V only, or null:
  const float* curl;
  std::ptrdiff_t curlOffset;  // The curl term is (curl[i + offset] - curl[i - offset]) / 2.
  const float* image;
  std::ptrdiff_t slopeOffset;  // The target moves by `coupling` towards the image's slope along this.
  float coupling;
};

// later = (1 + momentum) (now + step df/dt) - momentum earlier
void advance(Run run, Stencil stencil, const float* area, Rates rates, float momentum, const Motion& motion);

}  // namespace limn
