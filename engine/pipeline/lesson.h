#pragma once

#include "engine/dictionary/affinity.h"
#include "engine/mixture/families.h"
#include "engine/mixture/likeness.h"
#include "engine/pipeline/candidates.h"
#include "engine/pipeline/experience.h"
#include "engine/pipeline/model.h"
#include "engine/pipeline/settings.h"

namespace limn {

// All that the marks have taught. It is the same for every tile.
struct Lesson {
  std::vector<std::string> kinds;  // Of the detectors at each level.
  Focus focus;
  std::vector<Filter> filters;  // Their responses are the mixtures' columns, in this order.
  Families families;
  Likeness likeness;
  float bias = 0;  // Added to the detectors' log-odds: how readily the user calls a ridge an edge.
  Dictionary dictionary;
  Affinity affinity;

  Likeness trained;  // From finished images.
  float trainedWeight = 0;
  Experience taught;  // What this image's own marks can pass on to others.
};

// A row of the filters' responses for each of the pieces.
[[nodiscard]] Eigen::ArrayXXf responsesOf(std::span<const Traits> pieces, std::span<const Filter> filters);

// `sample` holds the candidates in the scene's sample windows.
[[nodiscard]] Lesson learn(const Model& model, const std::optional<Experience>& experience, Focus focus,
                           const Guidance& guidance, std::span<const Candidates> sample, Stages stages);

}  // namespace limn
