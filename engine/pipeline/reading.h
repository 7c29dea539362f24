#pragma once

#include "engine/core/mark.h"
#include "engine/features/traits.h"
#include "engine/pipeline/scene.h"

namespace limn {

// What lies under one mark. It depends on no other mark, so it is computed once.
struct Reading {
  Polyline course{};  // Snapped unless exact.
  double length = 0;
  float naturalLevel = kBankLevels;
  std::vector<float> heights{};                           // Each detector's mean probability along it.
  std::array<std::vector<Traits>, kBankLevels> pieces{};  // As seen at each level.

  bool operator==(const Reading&) const = default;
};

// The mark lies inside the image.
[[nodiscard]] Reading read(const Mark& mark, Scene& scene, const std::stop_token& stop);

}  // namespace limn
