#include "worker/process/worker.h"

#include <prometheus/text_serializer.h>

#include <latch>
#include <thread>

#include "tests/server/events.h"
#include "tests/server/test_server.h"
#include "tests/worker/process/fake_simulation.h"
#include "worker/process/kernel_metrics.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;
using testing::HasSubstr;

constexpr char kWholeStory[] = "QUEUED RUNNING on:fake warning:fake 1 2 3 SUCCEEDED";

// Holds the first thread that passes it, until it is opened.
class Gate {
 public:
  absl::Status Pass() {
    if (std::exchange(passed_, true)) return absl::OkStatus();
    reached_.count_down();
    opened_.wait();
    return absl::OkStatus();
  }
  void AwaitArrival() const { reached_.wait(); }
  void Open() { opened_.count_down(); }

 private:
  bool passed_ = false;
  std::latch reached_{1};
  std::latch opened_{1};
};

class WorkerTest : public testing::Test {
 protected:
  explicit WorkerTest(milliseconds lease = std::chrono::seconds(30)) : server_("", lease) {
    options_.scratch = scratch_.path();
    options_.create = [this](
                          const v1::Case&, const InputFiles& files,
                          const fs::path& folder) -> absl::StatusOr<std::unique_ptr<Simulation>> {
      results_ = folder;
      CUMULO_RETURN_IF_ERROR(set_up_(files));
      return std::make_unique<FakeSimulation>(folder, before_step_);
    };
  }

  void StartWorker() {
    worker_ = std::jthread([this](const std::stop_token& stop) {
      RunWorker(server_.channel(), "fake", options_, stop);
    });
  }

  void HoldAtStep(int held) {
    before_step_ = [this, held](int step) {
      return step == held ? gate_.Pass() : absl::OkStatus();
    };
  }

  std::string Submit() { return Must(server_.Submit(SmallJob())); }
  std::string StoryOf(const std::string& id) { return Story(Must(server_.Watch(id))); }

  v1::Job Finished(const std::string& id) {
    Must(server_.Watch(id));
    return Must(server_.Get(id));
  }

  // Such as "forces.csv=3 ".
  std::string FilesOf(const v1::Job& job) {
    std::string files;
    for (const v1::ResultFile& file : job.files()) {
      const std::string bytes = Contents(server_.options().data / "blobs" / file.digest());
      absl::StrAppend(&files, file.name(), "=", bytes, " ");
    }
    return files;
  }

  TestFolder scratch_;
  TestServer server_;
  AttemptOptions options_;
  std::function<absl::Status(const InputFiles&)> set_up_ = [](auto&) { return absl::OkStatus(); };
  FakeSimulation::Hook before_step_ = [](int) { return absl::OkStatus(); };
  fs::path results_;
  Gate gate_;
  std::jthread worker_;
};

TEST_F(WorkerTest, RunsAJobFromItsMeshToItsFiles) {
  const TestFolder folder;
  const Blob mesh = Must(BlobClient(server_.channel()).Upload(folder.Write("car.stl", "solid")));
  set_up_ = [&](const InputFiles& files) {
    EXPECT_EQ(Contents(files.at(mesh.digest)), "solid");
    return absl::OkStatus();
  };
  StartWorker();
  const std::string id = Must(server_.Submit(MeshJob(mesh.digest)));
  EXPECT_EQ(StoryOf(id), kWholeStory);
  const v1::Job job = Finished(id);
  EXPECT_EQ(job.summary().steps(), 3);
  EXPECT_EQ(job.progress().step(), 3);
  EXPECT_EQ(FilesOf(job), "fields/1.vti=1 fields/2.vti=2 fields/3.vti=3 forces.csv=3 ");
  worker_ = {};
  EXPECT_TRUE(fs::is_empty(scratch_.path()));
}

TEST_F(WorkerTest, TellsWhyEachJobFailedAndTakesTheNext) {
  int jobs = 0;
  set_up_ = [&](const InputFiles&) {
    if (++jobs == 1) return CaseError("bodies[0].mesh.file", "has no triangles");
    if (jobs == 2) throw std::bad_alloc();
    if (jobs == 3) throw DeviceError("the GPU fell off the bus");
    return absl::OkStatus();
  };
  before_step_ = [&](int step) {
    return jobs == 4 && step == 2 ? absl::OutOfRangeError("diverged at 1 s") : absl::OkStatus();
  };
  StartWorker();
  const v1::Error bad_mesh = Finished(Submit()).summary().error();
  EXPECT_EQ(bad_mesh.code(), v1::Error::INVALID_CASE);
  EXPECT_EQ(bad_mesh.field(), "bodies[0].mesh.file");
  EXPECT_FALSE(bad_mesh.retryable());
  EXPECT_EQ(Finished(Submit()).summary().error().code(), v1::Error::OUT_OF_MEMORY);
  const v1::Error fault = Finished(Submit()).summary().error();
  EXPECT_EQ(fault.code(), v1::Error::INTERNAL);
  EXPECT_TRUE(fault.retryable());
  const v1::Job diverged = Finished(Submit());
  EXPECT_EQ(diverged.summary().state(), v1::Summary::FAILED);
  EXPECT_EQ(diverged.summary().error().code(), v1::Error::DIVERGED);
  EXPECT_EQ(FilesOf(diverged), "fields/1.vti=1 forces.csv=1 ");
  EXPECT_EQ(StoryOf(Submit()), kWholeStory);
}

TEST_F(WorkerTest, FailsAJobWhoseFilesCannotBeStored) {
  fs::remove(server_.options().data / "blobs" / "incoming");
  StartWorker();
  const v1::Error error = Finished(Submit()).summary().error();
  EXPECT_EQ(error.code(), v1::Error::INTERNAL);
  EXPECT_THAT(error.message(), HasSubstr("cannot store fields/1.vti"));
}

TEST_F(WorkerTest, FailsAJobWhoseReportIsRefused) {
  set_up_ = [](const InputFiles&) { return absl::InvalidArgumentError("not UTF-8: \xff"); };
  StartWorker();
  EXPECT_THAT(Finished(Submit()).summary().error().message(), HasSubstr("the server refused"));
}

TEST_F(WorkerTest, PublishesResultsWhileItRunsAndDeletesUploadedFields) {
  options_.results_interval = {};
  HoldAtStep(2);
  StartWorker();
  const std::string id = Submit();
  gate_.AwaitArrival();
  while (Must(server_.Get(id)).files_size() < 2) std::this_thread::sleep_for(milliseconds(10));
  EXPECT_EQ(FilesOf(Must(server_.Get(id))), "fields/1.vti=1 forces.csv=1 ");
  EXPECT_TRUE(fs::is_empty(results_ / "fields"));
  gate_.Open();
  EXPECT_EQ(StoryOf(id), kWholeStory);
}

TEST_F(WorkerTest, WaitsForAServerThatIsNotUpYet) {
  server_.Stop();
  StartWorker();
  std::this_thread::sleep_for(milliseconds(50));
  server_.Start();
  EXPECT_EQ(StoryOf(Submit()), kWholeStory);
}

TEST_F(WorkerTest, SolvesOnWhileTheServerRestarts) {
  std::latch last_step(1);
  before_step_ = [&](int step) {
    if (step == 3) last_step.count_down();
    return gate_.Pass();
  };
  StartWorker();
  const std::string id = Submit();
  gate_.AwaitArrival();
  server_.Stop();
  gate_.Open();
  last_step.wait();
  server_.Start();
  EXPECT_EQ(StoryOf(id), kWholeStory);
  EXPECT_EQ(Finished(id).files_size(), 4);
}

TEST_F(WorkerTest, GivesItsJobBackWithoutWaitingForTheSolver) {
  HoldAtStep(3);
  StartWorker();
  const std::string id = Submit();
  Must(server_.Watch(id, [](const v1::Event& event) { return event.sample().step() == 2; }));
  gate_.AwaitArrival();
  worker_.request_stop();
  EXPECT_EQ(Must(server_.Get(id)).summary().state(), v1::Summary::QUEUED);
  gate_.Open();
  worker_.join();
  StartWorker();
  EXPECT_EQ(StoryOf(id),
            "QUEUED RUNNING on:fake warning:fake 1 2 QUEUED RUNNING on:fake 3 SUCCEEDED");
}

TEST_F(WorkerTest, DropsAJobThatAnotherWorkerHasTaken) {
  HoldAtStep(1);
  StartWorker();
  const std::string id = Submit();
  gate_.AwaitArrival();
  ServerLink other(server_.channel());
  v1::ReportRequest take_away;
  take_away.mutable_lease()->set_job_id(id);
  take_away.mutable_lease()->set_attempt(1);
  take_away.set_number(1000);
  take_away.set_outcome(v1::ReportRequest::OUTCOME_GIVEN_BACK);
  Must(other.Report(take_away, {}));
  v1::Worker rival;
  rival.set_id("rival");
  Must(other.Acquire(rival, {}));
  gate_.Open();
  EXPECT_EQ(StoryOf(Submit()), kWholeStory);
  const v1::Job job = Must(server_.Get(id));
  EXPECT_EQ(job.summary().state(), v1::Summary::RUNNING);
  EXPECT_EQ(job.files_size(), 0);
}

class ShortLeaseWorkerTest : public WorkerTest {
 protected:
  static constexpr milliseconds kLease{1500};
  ShortLeaseWorkerTest() : WorkerTest(kLease) {}
};

TEST_F(ShortLeaseWorkerTest, KeepsItsLeaseThroughALongSetUp) {
  set_up_ = [](const InputFiles&) {
    std::this_thread::sleep_for(kLease * 3 / 2);
    return absl::OkStatus();
  };
  StartWorker();
  EXPECT_EQ(StoryOf(Submit()), kWholeStory);
}

TEST(KernelMetrics, AreTheDevicesTotals) {
  const KernelMetrics metrics([] { return KernelTimes{{"sweep", {40, 1.5}}}; });
  metrics.Collect();
  EXPECT_THAT(prometheus::TextSerializer().Serialize(metrics.Collect()),
              AllOf(HasSubstr("cumulo_kernel_seconds_total{kernel=\"sweep\"} 1.5\n"),
                    HasSubstr("cumulo_kernel_launches_total{kernel=\"sweep\"} 40\n")));
}

}  // namespace
}  // namespace cumulo
