#pragma once

#include <optional>
#include <span>

#include "engine/diffusion/flow.h"
#include "engine/diffusion/noise.h"

namespace limn {

enum class FlowModel { Beltrami, Euclidean };

// What the user asks for. Whatever is not set follows from the image's noise.
struct FlowSettings {
  static constexpr double kLeastStrength = 0.1;
  static constexpr double kMostStrength = 10;
  static constexpr double kMostWeight = 1e6;
  static constexpr int kMostIterations = 10'000;

  FlowModel model = FlowModel::Beltrami;
  bool paper = false;   // The paper's explicit scheme and numbers, with no refinements.
  double strength = 1;  // Treats the image as if it had this many times the noise.
  std::optional<double> c0{};
  std::optional<double> c1{};
  std::optional<double> c2{};
  std::optional<double> c3{};
  std::optional<double> beta{};  // Pixels for each unit of intensity.
  std::optional<double> step{};
  std::optional<int> iterations{};

  bool operator==(const FlowSettings&) const = default;
};

// Throws Error for an impossible value.
void validate(const FlowSettings& settings);

[[nodiscard]] FlowParameters parametersFor(const FlowSettings& settings, std::span<const ChannelNoise> channels);

}  // namespace limn
