#pragma once

#include <memory>
#include <stop_token>

#include "engine/pipeline/result.h"
#include "engine/pipeline/snapshot.h"

namespace limn {

// From image and marks to curves. It caches each stage under exactly what that stage reads, so a
// result never depends on what was run before. Use one from one thread at a time.
class Pipeline {
 public:
  static constexpr int kTileSide = 2048;

  explicit Pipeline(int tileSide = kTileSide);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  // Does the work that is needed once per image. `run` would do it too.
  void open(const Snapshot& snapshot, const std::stop_token& stop = {});

  // Throws Stopped if asked to stop, and Error if the image cannot be read.
  [[nodiscard]] Result run(const Snapshot& snapshot, const std::stop_token& stop = {});

 private:
  class Caches;

  int tileSide_;
  std::unique_ptr<Caches> caches_;
};

}  // namespace limn
