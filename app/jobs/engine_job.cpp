#include "app/jobs/engine_job.h"

namespace limn {

EngineJob::EngineJob() {
  connect(&mailbox_, &Mailbox::failed, this, [this](const QString& reason) {
    answered_ = posted_;
    Q_EMIT failed(reason);
  });
}

EngineJob::~EngineJob() { imageReplaced_.request_stop(); }

void EngineJob::post(Snapshot snapshot, std::uint64_t revision) {
  if (snapshot.image != image_) {
    image_ = snapshot.image;
    std::exchange(imageReplaced_, {}).request_stop();
  }
  mailbox_.post([this, snapshot = std::move(snapshot), revision, number = ++posted_,
                 replaced = imageReplaced_.get_token()](const std::stop_token& stop) {
    // A newer stroke needs this work too, so only another image stops it.
    pipeline_.open(snapshot, replaced);
    mailbox_.reply([this, revision, number, replaced, result = pipeline_.run(snapshot, stop)] {
      if (!replaced.stop_requested()) {
        answered_ = number;
        Q_EMIT finished(revision, result);
      }
    });
  });
}

}  // namespace limn
