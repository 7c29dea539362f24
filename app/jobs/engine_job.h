#pragma once

#include "app/document/document.h"
#include "app/jobs/mailbox.h"
#include "engine/pipeline/pipeline.h"

namespace limn {

// Runs the pipeline in the background on a document's newest state, and gives it the curves.
class EngineJob : public QObject {
  Q_OBJECT

 public:
  EngineJob();
  ~EngineJob() override;

  // Proposals that are already current, such as saved ones, are left as they are.
  void post(Document& document, Detail detail, bool replacesProposals);
  [[nodiscard]] bool isBusy() const { return isBusy_; }

 Q_SIGNALS:
  // Only for the last post, and without the curves.
  void finished(const limn::Result& result);
  void failed(const QString& reason);

 private:
  Pipeline pipeline_;
  std::shared_ptr<const TileSource> image_;
  std::stop_source imageReplaced_;
  bool isBusy_ = false;
  Mailbox mailbox_;
};

}  // namespace limn
