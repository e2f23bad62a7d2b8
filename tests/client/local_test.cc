#include <gmock/gmock.h>

#include <csignal>
#include <memory>
#include <string>

#include "client/local/hardware.h"
#include "client/local/process.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(ShareHardware, GivesEachGpuAWorker) {
  const Machine machine{.gpus = 2, .cores = 16};
  EXPECT_THAT(ShareHardware({}, std::nullopt, machine),
              ElementsAre(Hardware{"cuda:0", 8}, Hardware{"cuda:1", 8}));
  EXPECT_THAT(ShareHardware({"cuda", 1}, 3, machine),
              ElementsAre(Hardware{"cuda:0", 1}, Hardware{"cuda:1", 1}, Hardware{"cuda:0", 1}));
  EXPECT_THAT(ShareHardware({"cuda:1", {}}, std::nullopt, machine),
              ElementsAre(Hardware{"cuda:1", {}}));
}

TEST(ShareHardware, SharesTheCoresOut) {
  EXPECT_THAT(ShareHardware({}, std::nullopt, {.cores = 8}), ElementsAre(Hardware{}));
  EXPECT_THAT(ShareHardware({"cpu", {}}, 3, {.gpus = 1, .cores = 8}),
              ElementsAre(Hardware{"cpu", 3}, Hardware{"cpu", 3}, Hardware{"cpu", 2}));
  EXPECT_THAT(ShareHardware({}, 2, {.cores = 1}),
              ElementsAre(Hardware{"auto", 1}, Hardware{"auto", 1}));
  EXPECT_THAT(ShareHardware({}, 0, {}), IsEmpty());
}

class ProcessTest : public ::testing::Test {
 protected:
  std::unique_ptr<Process> Shell(const std::string& script) {
    return Must(Process::Start("/bin/sh", {"-c", script}, {.log = folder_.path() / "log"}));
  }

  TestFolder folder_;
};

TEST_F(ProcessTest, EndsWithItsOwner) {
  auto process = Shell("echo hello; echo id $$; exec sleep 600");
  const pid_t id = std::stoi(Must(process->AwaitLine("id ", {})));
  EXPECT_FALSE(process->ended());
  process.reset();
  EXPECT_EQ(kill(id, 0), -1);
}

TEST_F(ProcessTest, PassesOnARefusal) {
  EXPECT_EQ(Shell("echo 'sh: no GPU' >&2; exit 2")->AwaitLine("ready", {}).status(),
            absl::InvalidArgumentError("no GPU"));
}

TEST_F(ProcessTest, SaysHowItDied) {
  EXPECT_THAT(Shell("kill -9 $$")->Failure(), FailsWith("sh ended by signal 9"));
  EXPECT_THAT(Shell("echo oops >&2; exit 1")->Failure(), FailsWith("exited with status 1: oops"));
}

TEST_F(ProcessTest, StopsWaitingOnRequest) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(Shell("exec sleep 600")->AwaitLine("ready", stop.get_token()).ok());
}

TEST_F(ProcessTest, NamesAMissingProgram) {
  EXPECT_THAT(Process::Start(folder_.path() / "cumulo-worker", {}, {}), FailsWith("cumulo-worker"));
}

}  // namespace
}  // namespace cumulo
