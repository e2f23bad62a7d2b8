#include "common/service/signals.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <future>

namespace cumulo {
namespace {

// Exits with the number of the signal that the handler was given.
void SignalSelf(int number) {
  BlockStopSignals();
  std::promise<int> received;
  std::future<int> result = received.get_future();
  {
    const StopSignalHandler handler([&](int signal) { received.set_value(signal); });
    kill(getpid(), number);
    result.wait();
  }
  std::_Exit(result.get());
}

TEST(StopSignalsDeathTest, ReachTheHandlerInsteadOfEndingTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(SignalSelf(SIGTERM), testing::ExitedWithCode(SIGTERM), "");
  EXPECT_EXIT(SignalSelf(SIGINT), testing::ExitedWithCode(SIGINT), "");
}

}  // namespace
}  // namespace cumulo
