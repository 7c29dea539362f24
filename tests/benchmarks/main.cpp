#include <QTemporaryDir>

#include "tests/benchmarks/stopwatch.h"

int main(int argc, char** argv) {
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
    qputenv(variable, home.path().toLocal8Bit());
  }
  benchmark::Initialize(&argc, argv);
  const limn::Stopwatch application(argc, argv);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
