#include "engine/pipeline/experience.h"

#include "engine/core/numbers.h"

namespace limn {
namespace {

constexpr size_t kMostPieces = 3;
constexpr double kLongestCourse = 64;

float roundedTo(float value, float steps) { return std::round(value * steps) / steps; }

Experience pooled(std::span<const Experience* const> parts) {
  if (parts.size() == 1) {
    return *parts.front();
  }
  Experience whole;
  std::vector<float> weights(parts.front()->focus.weights.size());
  for (const Experience* part : parts) {
    whole.worth += part->worth;
    const float share = part->worth / whole.worth;
    whole.bias = std::lerp(whole.bias, part->bias, share);
    std::ranges::transform(weights, part->focus.weights, weights.begin(),
                           [share](float mean, float weight) { return std::lerp(mean, weight, share); });
    whole.exemplars.insert(whole.exemplars.end(), part->exemplars.begin(), part->exemplars.end());
    whole.fit = whole.fit ? whole.fit : part->fit;
  }
  whole.focus = focusWith(std::move(weights));
  whole.exemplars = thinnedOut(whole.exemplars);
  return whole;
}

}  // namespace

Exemplar exemplarOf(const Reading& reading, bool isEdge, float worth) {
  Exemplar exemplar{.isEdge = isEdge, .worth = worth};
  if (!reading.course.empty()) {
    Polyline start = resampled(reading.course, 1);
    start.resize(std::min<size_t>(start.size(), kLongestCourse));
    exemplar.reading.course = tidied(simplified(transformed(start, 1, -Point(pixelAt(boundsOf(start).tl()))), 0.3));
  }
  for (const float height : reading.heights) {
    exemplar.reading.heights.push_back(roundedTo(height, 100));
  }
  for (int level = 0; level < kBankLevels; ++level) {
    const std::vector<Traits>& pieces = reading.pieces.at(level);
    const size_t count = std::min(pieces.size(), kMostPieces);
    for (size_t i = 0; i < count; ++i) {
      for (float& trait : exemplar.reading.pieces.at(level).emplace_back(pieces[i * pieces.size() / count])) {
        trait = roundedTo(trait, 10);
      }
    }
  }
  return exemplar;
}

std::vector<Exemplar> thinnedOut(const std::vector<Exemplar>& exemplars) {
  if (countOf(exemplars) <= Experience::kMostExemplars) {
    return exemplars;
  }
  std::vector<Exemplar> kept;
  for (const bool isEdge : {true, false}) {
    // Each that is kept stands for an equal part of the worth.
    float total = 0;
    for (const Exemplar& exemplar : exemplars) {
      total += exemplar.isEdge == isEdge ? exemplar.worth : 0;
    }
    const float part = 2 * total / Experience::kMostExemplars;
    float passed = part / 2;
    for (const Exemplar& exemplar : exemplars) {
      passed += exemplar.isEdge == isEdge ? exemplar.worth : 0;
      if (exemplar.isEdge == isEdge && passed >= part) {
        kept.push_back(exemplar);
        kept.back().worth = part * std::floor(passed / part);
        passed -= kept.back().worth;
      }
    }
  }
  return kept;
}

Knowledge merged(Knowledge base, std::span<const Knowledge> others) {
  std::map<std::string, std::vector<const Experience*>> parts;
  const auto add = [&](const Knowledge& knowledge) {
    for (const auto& [label, experience] : knowledge.classes) {
      if (knowledge.preset == base.preset) {
        parts[label].push_back(&experience);
      }
    }
  };
  add(base);
  std::ranges::for_each(others, add);
  for (const auto& [label, experiences] : parts) {
    base.classes[label] = pooled(experiences);
  }
  return base;
}

}  // namespace limn
