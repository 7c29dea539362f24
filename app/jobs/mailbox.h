#pragma once

#include <QObject>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace limn {

// A thread that works on the latest task only: posting replaces the waiting task and asks the
// running one to stop. Declare it after whatever its tasks use, since it waits for them as it dies.
class Mailbox : public QObject {
  Q_OBJECT

 public:
  using Task = std::function<void(const std::stop_token& stop)>;

  Mailbox();
  ~Mailbox() override;

  // An empty task only cancels.
  void post(Task task);

  // For tasks: runs `call` on the thread that owns the mailbox, if the mailbox is still there.
  void reply(std::function<void()> call);

 Q_SIGNALS:
  void failed(const QString& reason);  // A task threw.

 private:
  void serve(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  Task waiting_;
  std::stop_source running_;
  std::jthread thread_;
};

}  // namespace limn
