#include "worker/process/worker.h"

#include <prometheus/text_serializer.h>

#include <fstream>
#include <latch>
#include <thread>

#include "tests/server/events.h"
#include "tests/server/test_server.h"
#include "tests/worker/process/fake_simulation.h"
#include "worker/process/server_link.h"
#include "worker/process/worker_metrics.h"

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
    options_.engine = {.kind = v1::DEVICE_KIND_CPU,
                       .device = "fake",
                       .free_bytes = [this]() -> absl::StatusOr<int64_t> {
                         if (broken_) return absl::InternalError("the GPU fell off the bus");
                         return 1'000'000'000;
                       },
                       .create = [this](const Job& job) { return Create(job); },
                       .inspect =
                           [](const Job& job) {
                             std::ofstream(job.folder / "grid.png") << "grid";
                             v1::Summary summary;
                             summary.set_cells(7);
                             return summary;
                           }};
  }

  absl::StatusOr<std::unique_ptr<Simulation>> Create(const Job& job) {
    results_ = job.folder;
    CUMULO_RETURN_IF_ERROR(set_up_(job.files));
    const int step = job.checkpoint ? std::stoi(Contents(*job.checkpoint).substr(11)) : 0;
    if (step == unreadable_step_) return absl::DataLossError("is of a newer format");
    origin_ = step;
    return std::make_unique<FakeSimulation>(job.folder, step, steps_, before_step_);
  }

  void StartWorker() {
    worker_ = std::jthread([this](const std::stop_token& stop) {
      exit_ = RunWorker(server_.channel(), options_, activity_, stop);
    });
  }

  // The jobs go on until `steps_` is lowered.
  void RunSlowly() {
    steps_ = INT_MAX;
    before_step_ = [](int) {
      std::this_thread::sleep_for(milliseconds(5));
      return absl::OkStatus();
    };
  }

  void AwaitStep(const std::string& id, int64_t step) {
    Must(server_.Watch(id, [&](const v1::Event& event) { return event.sample().step() == step; }));
  }

  v1::Job Paused(const std::string& id) {
    const int64_t last = Must(server_.Get(id)).last_sequence();
    Must(server_.Pause(id));
    Must(server_.Watch(id, [&](const v1::Event& event) {
      return event.sequence() > last && event.state() == v1::Summary::PAUSED;
    }));
    return Must(server_.Get(id));
  }

  // Lets a job end soon after `step`, and checks that no sample or field is missing or repeated.
  v1::Job ExpectWhole(const std::string& id, int64_t step) {
    steps_ = static_cast<int>(step) + 2;
    Must(server_.Resume(id));
    int64_t samples = 0;
    for (const v1::Event& event : Must(server_.Watch(id))) {
      if (!event.has_sample()) continue;
      EXPECT_EQ(event.sample().step(), ++samples);
    }
    v1::Job job = Must(server_.Get(id));
    EXPECT_EQ(job.summary().state(), v1::Summary::SUCCEEDED);
    EXPECT_EQ(samples, steps_);
    EXPECT_EQ(job.files_size(), steps_ + 1);
    return job;
  }

  // Pauses a job twice, and returns its two checkpoints, oldest first.
  std::vector<v1::Checkpoint> PauseTwice(const std::string& id) {
    AwaitStep(id, 1);
    const v1::Checkpoint first = Paused(id).checkpoint();
    Must(server_.Resume(id));
    AwaitStep(id, first.step() + 1);
    return {first, Paused(id).checkpoint()};
  }

  fs::path PathOf(const std::string& digest) { return server_.options().data / "blobs" / digest; }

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
      const std::string bytes = Contents(PathOf(file.digest()));
      absl::StrAppend(&files, file.name(), "=", bytes, " ");
    }
    return files;
  }

  TestFolder scratch_;
  TestServer server_;
  WorkerOptions options_;
  Activity activity_;
  std::atomic<int> steps_ = 3;
  std::atomic<int> origin_ = -1;
  std::atomic<int64_t> unreadable_step_ = -1;
  std::atomic<bool> broken_ = false;
  absl::Status exit_;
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
  EXPECT_EQ(job.checkpoint().step(), 3);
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

TEST_F(WorkerTest, AStoppingWorkerLeavesACheckpointForTheNext) {
  RunSlowly();
  StartWorker();
  const std::string id = Submit();
  AwaitStep(id, 2);
  worker_ = {};
  const v1::Job left = Must(server_.Get(id));
  EXPECT_EQ(left.summary().state(), v1::Summary::QUEUED);
  EXPECT_EQ(left.checkpoint().step(), left.progress().step());
  Must(server_.Pause(id));
  StartWorker();
  ExpectWhole(id, left.checkpoint().step());
  EXPECT_EQ(origin_, left.checkpoint().step());
}

TEST_F(WorkerTest, AStoppingWorkerWaitsForTheSolverOnlySoLong) {
  options_.stop_grace = {};
  options_.abandon = [this] { gate_.Open(); };
  HoldAtStep(3);
  StartWorker();
  const std::string id = Submit();
  AwaitStep(id, 2);
  gate_.AwaitArrival();
  worker_ = {};
  StartWorker();
  EXPECT_EQ(StoryOf(id),
            "QUEUED RUNNING on:fake warning:fake 1 2 QUEUED RUNNING on:fake 3 SUCCEEDED");
}

TEST_F(WorkerTest, TakesCheckpointsAfterTheirSamplesAndFields) {
  options_.checkpoint_interval = {};
  RunSlowly();
  StartWorker();
  const std::string id = Submit();
  for (int64_t step = 0; step < 10; std::this_thread::sleep_for(milliseconds(5))) {
    const v1::Job job = Must(server_.Get(id));
    step = job.checkpoint().step();
    EXPECT_GE(job.files_size(), step);
    EXPECT_GE(job.last_sequence(), step);
  }
}

TEST_F(WorkerTest, FallsBackFromADamagedCheckpoint) {
  RunSlowly();
  StartWorker();
  const std::string id = Submit();
  const std::vector<v1::Checkpoint> checkpoints = PauseTwice(id);
  std::ofstream(PathOf(checkpoints[1].digest())) << "checkpoint 9999";
  const v1::Job job = ExpectWhole(id, checkpoints[1].step());
  EXPECT_EQ(origin_, checkpoints[0].step());
  EXPECT_THAT(job.summary().warnings(1).message(), HasSubstr("damaged"));
}

TEST_F(WorkerTest, FallsBackToTheStart) {
  RunSlowly();
  StartWorker();
  const std::string id = Submit();
  const std::vector<v1::Checkpoint> checkpoints = PauseTwice(id);
  fs::remove(PathOf(checkpoints[1].digest()));
  unreadable_step_ = checkpoints[0].step();
  const v1::Job job = ExpectWhole(id, checkpoints[1].step());
  EXPECT_EQ(origin_, 0);
  EXPECT_THAT(job.summary().warnings(1).message(), HasSubstr("from the start"));
}

TEST_F(WorkerTest, ACancelledJobKeepsItsResults) {
  RunSlowly();
  StartWorker();
  const std::string id = Submit();
  AwaitStep(id, 1);
  Must(server_.Cancel(id));
  const v1::Job job = Finished(id);
  EXPECT_EQ(job.summary().state(), v1::Summary::CANCELLED);
  EXPECT_THAT(FilesOf(job), HasSubstr(absl::StrCat("forces.csv=", job.summary().steps(), " ")));
  EXPECT_FALSE(job.has_checkpoint());
}

TEST_F(WorkerTest, StopsAtTheWallTimeLimitWithACheckpoint) {
  RunSlowly();
  StartWorker();
  v1::SubmitJobRequest request = SmallJob();
  request.mutable_options()->set_wall_time_limit(1);
  const std::string id = Must(server_.Submit(request));
  const v1::Job job = Finished(id);
  EXPECT_EQ(job.summary().error().code(), v1::Error::WALL_TIME_LIMIT);
  EXPECT_EQ(job.summary().stop_reason(), "wall_time");
  EXPECT_EQ(job.checkpoint().step(), job.summary().steps());
  ExpectWhole(id, job.checkpoint().step());
}

TEST_F(WorkerTest, AHungSetUpDelaysNoCancelAndIsAbandoned) {
  std::latch abandoned(1);
  set_up_ = [this](const InputFiles&) { return gate_.Pass(); };
  options_.patience = {};
  options_.abandon = [&] { abandoned.count_down(); };
  StartWorker();
  const std::string id = Submit();
  gate_.AwaitArrival();
  Must(server_.Cancel(id));
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:fake CANCELLED");
  abandoned.wait();
  gate_.Open();
}

TEST_F(WorkerTest, AWorkerWithABrokenDeviceGivesItsJobBackAndEnds) {
  before_step_ = [this](int) {
    broken_ = true;
    return absl::InternalError("an illegal memory access");
  };
  const std::string id = Submit();
  for (const auto state : {v1::Summary::QUEUED, v1::Summary::QUEUED, v1::Summary::FAILED}) {
    broken_ = false;
    StartWorker();
    worker_.join();
    EXPECT_THAT(exit_, FailsWith("fell off the bus"));
    EXPECT_EQ(Must(server_.Get(id)).summary().state(), state);
  }
  EXPECT_THAT(Finished(id).summary().error().message(), HasSubstr("3 times; an illegal"));
}

TEST_F(WorkerTest, ReportsWhatAGridThatIsTooLargeNeeds) {
  set_up_ = [](const InputFiles&) { return OutOfMemory("too large", 8'000'000'000); };
  StartWorker();
  EXPECT_THAT(Finished(Submit()).summary().error().message(), HasSubstr("needs 8 GB"));
}

TEST_F(WorkerTest, AFullDiskFailsOnlyTheJobThatHitIt) {
  const auto restart = [this](int64_t reserve_bytes) {
    server_.Stop();
    server_.options().reserve_bytes = reserve_bytes;
    server_.Start();
  };
  const std::string id = Submit();
  restart(INT64_MAX);
  StartWorker();
  const v1::Error error = Finished(id).summary().error();
  EXPECT_EQ(error.code(), v1::Error::DISK_FULL);
  EXPECT_THAT(error.message(), HasSubstr("the server's disk is full"));
  restart(0);
  ExpectWhole(id, 1);
}

TEST_F(WorkerTest, ChecksACaseWithoutRunningIt) {
  StartWorker();
  v1::SubmitJobRequest request = SmallJob();
  request.mutable_options()->set_check_only(true);
  const v1::Job job = Finished(Must(server_.Submit(request)));
  EXPECT_EQ(job.summary().state(), v1::Summary::SUCCEEDED);
  EXPECT_EQ(job.summary().cells(), 7);
  EXPECT_EQ(FilesOf(job), "grid.png=grid ");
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
  rival.set_memory_bytes(1'000'000'000);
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

TEST(WorkerMetrics, TellOfTheDeviceAndThePhases) {
  const std::unique_ptr<Device> device = OpenDevice("cpu", 1);
  Activity activity;
  const WorkerMetrics metrics(*device, activity);
  activity.set_mlups(12);
  void* memory = device->Allocate(4096);
  EXPECT_THAT(
      prometheus::TextSerializer().Serialize(metrics.Collect()),
      AllOf(HasSubstr("cumulo_device_memory_used_bytes 4096\n"), HasSubstr("cumulo_mlups 12\n"),
            HasSubstr("cumulo_phase_seconds_total{phase=\"solve\"} 0\n")));
  device->Free(memory, 4096);
}

}  // namespace
}  // namespace cumulo
