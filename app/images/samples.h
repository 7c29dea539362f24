// Drawn images to try Limn on.
#pragma once

#include <QImage>
#include <array>

namespace limn {

enum class Sample { Cells, Cracks, Pebbles };

inline constexpr std::array kSamples{Sample::Cells, Sample::Cracks, Sample::Pebbles};

[[nodiscard]] QImage drawSample(Sample sample);

// The sample as a file in Limn's own folder, so that it can be annotated like any other.
[[nodiscard]] QString sampleFile(Sample sample);

}  // namespace limn
