#include <benchmark/benchmark.h>

#include "engine/diffusion/estimator.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

void derivativeField(benchmark::State& state) {
  const int side = static_cast<int>(state.range(0));
  const MemorySource image(Drawing({side, side}).step({0, 0}, {3, 2}, 60).noise(15).pixels());
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(FieldEstimator(image, parametersFor({}, measureNoise(image))).estimate(image.bounds()));
  }
}

BENCHMARK(derivativeField)->ArgName("side")->Arg(450)->Arg(1400)->Arg(3000)->MeasureProcessCPUTime()->UseRealTime();

}  // namespace
}  // namespace limn
