#include "app/jobs/engine_job.h"

#include <QPointer>

namespace limn {
namespace {

// The engine's curves, sorted for a document. Indexing the proposals is work for the background too.
struct Answer {
  Answer(std::vector<Curve> curves, const Frozen& asked) {
    std::set<Fingerprint> taken;
    for (const CurvePtr& curve : asked.curves) {
      taken.insert(curve->id);
    }
    for (Curve& curve : curves) {
      const Fingerprint id = curve.id;
      if (curve.state == CurveState::Proposed && !taken.contains(id)) {
        proposals.exchange(id, std::make_shared<const Curve>(std::move(curve)));
      } else if (curve.stroke && !curve.stroke->exact) {
        snapped.push_back(std::move(curve));
      }
    }
  }

  std::vector<Curve> snapped;
  CurveStore proposals;
};

}  // namespace

EngineJob::EngineJob() {
  connect(&mailbox_, &Mailbox::failed, this, [this](const QString& reason) {
    isBusy_ = false;
    Q_EMIT failed(reason);
  });
}

EngineJob::~EngineJob() { imageReplaced_.request_stop(); }

void EngineJob::post(Document& document, Detail detail, bool replacesProposals) {
  if (document.image() != image_) {
    image_ = document.image();
    std::exchange(imageReplaced_, {}).request_stop();
  }
  isBusy_ = true;
  mailbox_.post([this, detail, replacesProposals, image = image_, replaced = imageReplaced_.get_token(),
                 target = QPointer(&document), frozen = document.freeze(false), label = document.currentClass().name,
                 revision = document.revision()](const std::stop_token& stop) {
    Snapshot snapshot = snapshotOf(frozen.annotation(), image);
    snapshot.detail = detail;
    snapshot.shownLabel = label;
    // A newer stroke needs this work too, so only another image stops it.
    pipeline_.open(snapshot, replaced);
    Result result = pipeline_.run(snapshot, stop);
    const auto answer = std::make_shared<Answer>(std::exchange(result.curves, {}), frozen);
    mailbox_.reply(stop, [this, replacesProposals, target, revision, answer, result = std::move(result)] {
      isBusy_ = false;
      if (target && target->revision() == revision) {
        target->settle(answer->snapped);
        if (replacesProposals && !target->curvesAreCurrent()) {
          target->replaceProposals(std::move(answer->proposals));
        }
      }
      Q_EMIT finished(result);
    });
  });
}

}  // namespace limn
