#include "app/jobs/mailbox.h"

#include <utility>

#include "engine/core/stop.h"

namespace limn {

Mailbox::Mailbox() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Mailbox::~Mailbox() { post({}); }

void Mailbox::post(Task task) {
  const std::scoped_lock lock(mutex_);
  waiting_ = std::move(task);
  running_.request_stop();
  posted_.notify_one();
}

void Mailbox::reply(std::function<void()> call) {
  QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
}

void Mailbox::serve(const std::stop_token& closing) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, closing, [this] { return waiting_ != nullptr; })) {
      return;
    }
    const Task task = std::exchange(waiting_, {});
    running_ = {};
    const std::stop_token stop = running_.get_token();
    lock.unlock();
    try {
      task(stop);
    } catch (const Stopped&) {
      continue;
    } catch (const std::exception& error) {
      reply([this, stop, reason = QString(error.what())] {
        if (!stop.stop_requested()) {
          Q_EMIT failed(reason);
        }
      });
    }
  }
}

}  // namespace limn
