#pragma once

#include <array>
#include <cstddef>

namespace limn {

// The stages that marks act through. They are switched off only to measure what each is worth.
struct Stages {
  static constexpr std::array<const char*, 3> kNames{"mixtures", "dictionary", "propagation"};

  bool mixtures = true;
  bool dictionary = true;
  bool propagation = true;

  // Parameters are fitted for the whole engine, and then without each stage in the order of kNames.
  [[nodiscard]] size_t parameterSet() const { return !propagation ? 3 : !mixtures ? 1 : !dictionary ? 2 : 0; }
  bool operator==(const Stages&) const = default;
};

}  // namespace limn
