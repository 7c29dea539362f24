#include "app/jobs/mailbox.h"

#include <gmock/gmock.h>

#include <QSignalSpy>
#include <QTest>
#include <latch>

namespace limn {
namespace {

TEST(Mailbox, ANewTaskStopsTheRunningOneAndReplacesTheWaitingOne) {
  std::latch started(1);
  std::latch posted(1);
  std::vector<std::string> replies;
  Mailbox mailbox;
  const auto replying = [&](const std::string& text) {
    mailbox.reply({}, [&replies, text] { replies.push_back(text); });
  };
  mailbox.post([&](const std::stop_token& stop) {
    started.count_down();
    posted.wait();
    replying(stop.stop_requested() ? "stopped" : "ran on");
  });
  started.wait();
  mailbox.post([&](const std::stop_token&) { replying("replaced"); });
  mailbox.post([&](const std::stop_token&) { replying("latest"); });
  posted.count_down();
  ASSERT_TRUE(QTest::qWaitFor([&] { return replies.size() == 2; }, 60'000));
  EXPECT_THAT(replies, testing::ElementsAre("stopped", "latest"));
}

TEST(Mailbox, ReportsAFailure) {
  Mailbox mailbox;
  QSignalSpy failures(&mailbox, &Mailbox::failed);
  mailbox.post([](const std::stop_token&) { throw std::runtime_error("no luck"); });
  ASSERT_TRUE(failures.wait(60'000));
  EXPECT_EQ(failures[0][0].toString().toStdString(), "no luck");
}

}  // namespace
}  // namespace limn
