// The images that the benchmarks work on, and the floors that their times stand beside.
#pragma once

#include <benchmark/benchmark.h>

#include <QString>

#include "engine/core/mark.h"

namespace limn {

// Mirrored copies of the photograph that LIMN_BENCH_IMAGE names, or else of a drawn sample, as a tiled GeoTIFF.
struct Subject {
  QString path;
  cv::Size size;

  // A stroke of about 60 px along one of its edges. The first are near its top left corner.
  [[nodiscard]] Mark stroke(int number) const;
  // With that many strokes, and the engine's answer to them.
  [[nodiscard]] QString annotation(int strokes) const;
  void forgetAnnotation() const;
};

// By the benchmark's first argument, which is in thousands of pixels.
[[nodiscard]] const Subject& subjectOf(const benchmark::State& state);
[[nodiscard]] QString scratchPath(const QString& name);

// Adds that argument: 0.2, 2, 9 and 100 megapixels.
void atEachSize(benchmark::internal::Benchmark* family);

// In milliseconds.
[[nodiscard]] double timeOf(const std::function<void()>& work);
[[nodiscard]] double floorOfDecoding(const QString& image);
[[nodiscard]] double floorOfCopying(double bytes);

}  // namespace limn
