// What other images have taught, in a form that needs none of their pixels.
#pragma once

#include <map>
#include <optional>

#include "engine/dictionary/dictionary.h"
#include "engine/mixture/likeness.h"
#include "engine/pipeline/focus.h"
#include "engine/pipeline/model.h"

namespace limn {

// A mark on another image. The mixtures and the dictionary are refitted to it as to a mark here.
struct Exemplar {
  bool isEdge = true;
  float worth = 0;  // In ordinary strokes.
  Reading reading{};

  bool operator==(const Exemplar&) const = default;
};

// What was fitted to finished images, where every ridge is known to be an edge or not.
struct Fit {
  int level = 0;  // The mixtures and the dictionary hold at this level only.
  Likeness likeness;
  float likenessWeight = 0;  // Of their log-ratio, beside the detectors' log-odds.
  Dictionary dictionary;
  float sigmaSquared = 1;

  bool operator==(const Fit&) const = default;
};

// Of one class.
struct Experience {
  static constexpr int kMostExemplars = 48;

  float worth = 0;  // Of all that it was learned from, in ordinary strokes.
  Focus focus{};
  float bias = 0;
  std::vector<Exemplar> exemplars{};
  std::optional<Fit> fit{};

  // However much was learned elsewhere, a few strokes on the image itself can overrule it.
  [[nodiscard]] float say() const { return std::min(worth, 5.0F); }
  bool operator==(const Experience&) const = default;
};

struct Knowledge {
  Preset preset = Preset::Default;
  std::map<std::string, Experience> classes{};

  bool operator==(const Knowledge&) const = default;
};

// Short, and rounded so that it is small in a file.
[[nodiscard]] Exemplar exemplarOf(const Reading& reading, bool isEdge, float worth);
// Spread evenly over both kinds, with the same worth in all.
[[nodiscard]] std::vector<Exemplar> thinnedOut(const std::vector<Exemplar>& exemplars);

// `base` with the others added, each counting by its worth. Those of another preset are left out.
[[nodiscard]] Knowledge merged(Knowledge base, std::span<const Knowledge> others);

}  // namespace limn
