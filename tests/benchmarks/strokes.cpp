// Opening an image and answering a stroke, in the engine and through the window.
#include <benchmark/benchmark.h>

#include <QTemporaryDir>
#include <opencv2/core.hpp>

#include "app/formats/png.h"
#include "app/images/qt_image.h"
#include "tests/support/driver.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

struct Case {
  explicit Case(const benchmark::State& state)
      : size(static_cast<int>(state.range(0)), static_cast<int>(state.range(0))),
        drawing(size),
        waves(wavesAcross(size)) {
    for (const Polyline& course : waves) {
      drawing.line(course, -40);
    }
    drawing.noise(6);
    cv::setNumThreads(static_cast<int>(state.range(1)));
  }

  [[nodiscard]] Mark stroke(int number) const {
    const int start = number * 37 % (size.width - 100);
    return strokeAlong(waves[number % waves.size()], start, start + 60);
  }

  cv::Size size;
  Drawing drawing;
  std::vector<Polyline> waves;
};

void engineOpen(benchmark::State& state) {
  const Snapshot snapshot = Case(state).drawing.snapshot();
  while (state.KeepRunning()) {
    Pipeline().open(snapshot);
  }
}

void engineFifthStroke(benchmark::State& state) {
  const Case scene(state);
  Snapshot snapshot =
      scene.drawing.snapshot({scene.stroke(0), scene.stroke(1), scene.stroke(2), scene.stroke(3), scene.stroke(4)});
  Pipeline pipeline;
  benchmark::DoNotOptimize(pipeline.run(snapshot));
  for (int number = 5; state.KeepRunning(); ++number) {
    snapshot.marks.back() = scene.stroke(number);
    benchmark::DoNotOptimize(pipeline.run(snapshot));
  }
}

// From the first touch of the mouse to the repainted proposals.
void windowStroke(benchmark::State& state) {
  const Case scene(state);
  const QTemporaryDir folder;
  cv::Mat1b bytes;
  scene.drawing.pixels().convertTo(bytes, CV_8U);
  writePng(folder.filePath("scene.png"), viewOf(bytes, QImage::Format_Grayscale8));
  Driver driver;
  driver.open(folder.filePath("scene.png"));
  driver.drag(scene.stroke(0).points);
  driver.waitForProposals();
  for (int number = 1; state.KeepRunning(); ++number) {
    driver.drag(scene.stroke(number).points);
    driver.waitForProposals();
  }
}

void sizesAndThreads(benchmark::internal::Benchmark* family) {
  family->ArgNames({"side", "threads"})
      ->ArgsProduct({{450, 1400, 3000}, {1, 2}})
      ->MeasureProcessCPUTime()
      ->UseRealTime();
}

BENCHMARK(engineOpen)->Apply(sizesAndThreads);
BENCHMARK(engineFifthStroke)->Apply(sizesAndThreads);
BENCHMARK(windowStroke)->Apply(sizesAndThreads);

}  // namespace
}  // namespace limn
