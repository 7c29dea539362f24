// The thread sanitizer cannot see how OpenCV's thread pool synchronises, and reports every parallel
// loop as a race. Linking this file runs the loops on threads that it can follow.

#include <gtest/gtest.h>

#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/core/parallel/parallel_backend.hpp>
#include <thread>

namespace limn {
namespace {

class TwoPlainThreads : public cv::parallel::ParallelForAPI {
 public:
  void parallel_for(int tasks, FN_parallel_for_body_cb_t body, void* data) override {
    const std::jthread firstHalf(body, 0, tasks / 2, data);
    body(tasks / 2, tasks, data);
  }
  int getThreadNum() const override { return 0; }
  int getNumThreads() const override { return 2; }
  int setNumThreads(int /*threads*/) override { return 2; }
  const char* getName() const override { return "plain"; }
};

class PlainThreadsEnvironment : public testing::Environment {
  void SetUp() override { cv::parallel::setParallelForBackend(std::make_shared<TwoPlainThreads>()); }
};

[[maybe_unused]] const auto* const kEnvironment = testing::AddGlobalTestEnvironment(new PlainThreadsEnvironment);

}  // namespace
}  // namespace limn
