#pragma once

#include "engine/mixture/gaussian_mixture.h"

namespace limn {

// One mark, as the mixtures see it.
struct Example {
  bool isEdge = true;
  Samples pieces;      // The responses along it.
  float strength = 0;  // The detectors' probability that it is an edge, whatever the user says.
};

}  // namespace limn
