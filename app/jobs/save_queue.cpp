#include "app/jobs/save_queue.h"

namespace limn {

SaveQueue::SaveQueue() { thread_.setMaxThreadCount(1); }

void SaveQueue::add(std::function<void()> write, Done done) {
  ++pending_;
  thread_.start([this, write = std::move(write), done = std::move(done)] {
    QString problem;
    try {
      write();
    } catch (const std::exception& error) {
      problem = error.what();
    }
    const auto finish = [this, done, problem] {
      --pending_;
      done(problem);
    };
    QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
  });
}

}  // namespace limn
