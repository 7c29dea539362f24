#pragma once

#include "app/jobs/mailbox.h"
#include "engine/pipeline/pipeline.h"

namespace limn {

// Runs the pipeline in the background on the newest snapshot.
class EngineJob : public QObject {
  Q_OBJECT

 public:
  EngineJob();
  ~EngineJob() override;

  void post(Snapshot snapshot, std::uint64_t revision);
  [[nodiscard]] bool isBusy() const { return answered_ != posted_; }

 Q_SIGNALS:
  // Never for an image that has since been replaced.
  void finished(std::uint64_t revision, const limn::Result& result);
  void failed(const QString& reason);

 private:
  Pipeline pipeline_;
  std::shared_ptr<const TileSource> image_;
  std::stop_source imageReplaced_;
  int posted_ = 0;
  int answered_ = 0;
  Mailbox mailbox_;
};

}  // namespace limn
