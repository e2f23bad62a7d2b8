#include "worker/solver/simulation.h"

#include <absl/strings/str_format.h>

#include <chrono>

#include "worker/output/results.h"
#include "worker/solver/describe.h"
#include "worker/solver/fields.h"
#include "worker/solver/flow_watch.h"
#include "worker/solver/guarded.h"
#include "worker/solver/initial.h"
#include "worker/solver/instruments/instruments.h"
#include "worker/solver/mapped_file.h"
#include "worker/solver/nest_state.h"
#include "worker/solver/resume.h"
#include "worker/solver/time_loop.h"

namespace cumulo {
namespace {

using WallClock = std::chrono::steady_clock;
using Samples = std::vector<v1::Sample>;

// The longest that a failure waits for its last sound field.
constexpr double kMostReplaySeconds = 60;

double SecondsSince(WallClock::time_point start) {
  return std::chrono::duration<double>(WallClock::now() - start).count();
}

class LatticeSimulation : public Simulation {
 public:
  LatticeSimulation(Device& device, const Job& job, Setup setup, int64_t kept_sample_interval,
                    WallClock::time_point start)
      : device_(device),
        start_(start),
        earlier_kernels_(device.kernel_times()),
        spec_(job.spec),
        setup_(std::move(setup)),
        schedule_(setup_, kept_sample_interval),
        nest_(device, setup_),
        watch_(setup_),
        results_(setup_.resolved, job.folder),
        instruments_({device, setup_, schedule_, nest_, watch_, results_}),
        loop_(device, setup_, schedule_, nest_, instruments_) {}

  ~LatticeSimulation() override {
    // Launches may still be using the buffers.
    Guarded([&] { return Finish(); }).IgnoreError();
  }

  absl::Status Start() {
    CUMULO_RETURN_IF_ERROR(Initialize(device_, setup_, nest_, &start_monitors_));
    CUMULO_RETURN_IF_ERROR(Finish());
    setup_seconds_ = SecondsSince(start_);
    return absl::OkStatus();
  }

  absl::Status Resume(const CheckpointReader& reader, const checkpoint::Run& run) {
    if (run.step() > setup_.plan.steps) {
      return CaseError("time.end",
                       absl::StrFormat("the run has already reached %g s; give a later time",
                                       setup_.plan.TimeOf(run.step())));
    }
    CUMULO_RETURN_IF_ERROR(saved_.emplace(setup_).Load(reader, run.step(), nest_));
    CUMULO_ASSIGN_OR_RETURN(checkpoint::Samples history,
                            reader.Read<checkpoint::Samples>("samples"));
    for (v1::Sample& sample : *history.mutable_samples()) Record(std::move(sample));
    saved_->CopyTo(device_, nest_);
    loop_.Resume(run.loop_seconds());
    watch_.Restore(run.watch());
    CUMULO_RETURN_IF_ERROR(instruments_.Load(reader));
    if (instruments_.steady()) results_.AverageFrom(setup_.plan.TimeOf(run.step()));
    setup_seconds_ = SecondsSince(start_);
    return absl::OkStatus();
  }

  bool done() const override {
    return !diverged_ && (loop_.finished_steps() == setup_.plan.steps || instruments_.steady());
  }

  absl::StatusOr<Samples> Advance() override {
    return Watched([&] { return AdvanceBatch(); });
  }

  absl::StatusOr<Checkpoint> TakeCheckpoint() override {
    return Watched([&] { return Snapshot(); });
  }

  absl::Status WriteResults() override {
    absl::Status status = Guarded([&] { return WriteFlow(); });
    // The steps under way have diverged, which the next samples will tell.
    if (absl::IsOutOfRange(status)) status = absl::OkStatus();
    status.Update(results_.Flush());
    return status;
  }

  std::vector<std::string> TakeFinishedFiles() override { return results_.TakeFinishedFiles(); }

  v1::Progress progress() const override {
    const int64_t step = loop_.finished_steps();
    v1::Progress progress;
    progress.set_step(step);
    progress.set_steps(done() ? step : setup_.plan.steps);
    progress.set_time(setup_.plan.TimeOf(step));
    progress.set_cells(setup_.CountCells());
    if (step == 0) return progress;
    const double seconds_a_step = loop_.seconds() / static_cast<double>(step);
    progress.set_mlups(1e-6 * static_cast<double>(setup_.CountUpdates()) / seconds_a_step);
    progress.set_seconds_left(seconds_a_step * static_cast<double>(progress.steps() - step));
    return progress;
  }

  v1::Summary Summarize() const override {
    v1::Summary summary = Describe(device_, setup_);
    results_.Summarize(summary);
    if (diverged_) summary.set_stop_reason("diverged");
    if (done()) {
      summary.set_stop_reason(instruments_.steady() ? "steady" : "end_time");
      watch_.AddWarnings(summary);
    }
    instruments_.Summarize(ending(), summary);
    AddPermeability(setup_.resolved, summary);
    const int64_t steps = diverged_ ? watch_.notes().sound_step() : loop_.finished_steps();
    summary.set_steps(steps);
    summary.set_time(setup_.plan.TimeOf(steps));
    summary.set_mlups(progress().mlups());
    summary.set_device_bytes(static_cast<int64_t>(device_.peak_bytes()));
    summary.set_setup_seconds(setup_seconds_);
    summary.set_wall_seconds(SecondsSince(start_));
    AddKernelTimes(device_.kernel_times(), earlier_kernels_, summary);
    return summary;
  }

 private:
  template <class F>
  auto Watched(const F& work) -> decltype(work()) {
    auto result = Guarded(work);
    diverged_ |= absl::IsOutOfRange(result.status());
    return result;
  }

  absl::StatusOr<Samples> AdvanceBatch() {
    const int64_t start = nest_.step();
    CUMULO_ASSIGN_OR_RETURN(Samples samples, Accept(loop_.Advance(instruments_.NextStop(start))));
    CUMULO_RETURN_IF_ERROR(instruments_.Stop(start));
    if (instruments_.steady()) results_.AverageFrom(setup_.plan.TimeOf(nest_.step()));
    if (done()) CUMULO_RETURN_IF_ERROR(Finish());
    return samples;
  }

  absl::StatusOr<Samples> Accept(std::vector<Reading> readings) {
    Samples samples;
    for (Reading& reading : readings) {
      CUMULO_RETURN_IF_ERROR(watch_.Inspect(reading));
      if (reading.sample.step() == 0) reading.sample.mutable_monitors()->MergeFrom(start_monitors_);
      samples.push_back(Record(std::move(reading.sample)));
    }
    return samples;
  }

  const v1::Sample& Record(v1::Sample sample) {
    // Joined messages read as one.
    checkpoint::Samples one;
    *one.add_samples() = sample;
    one.AppendToString(&history_);
    return results_.Record(std::move(sample));
  }

  absl::StatusOr<Checkpoint> Snapshot() {
    saved_.reset();
    NestState state(setup_);
    CUMULO_ASSIGN_OR_RETURN(Samples samples, Accept(loop_.Drain()));
    state.CopyFrom(device_, nest_);
    CUMULO_RETURN_IF_ERROR(results_.folder().Wait());

    checkpoint::Run run = DescribeRun(spec_, setup_);
    run.set_step(nest_.step());
    run.set_sample_interval(schedule_.sample_interval());
    run.set_loop_seconds(loop_.seconds());
    *run.mutable_watch() = watch_.notes();
    auto writer = std::make_shared<CheckpointWriter>();
    writer->Add("run", run.SerializeAsString());
    writer->Add("samples", history_);
    instruments_.Save(*writer);
    saved_.emplace(std::move(state)).Save(*writer);
    return Checkpoint{nest_.step(), std::move(samples),
                      [writer](const std::filesystem::path& path) { return writer->Write(path); }};
  }

  // Runs repeat exactly, so the flow before a divergence can be had again from the last checkpoint.
  absl::Status ReturnToSoundFlow() {
    const int64_t sound = watch_.notes().sound_step();
    if (saved_ && saved_->step() > sound) saved_.reset();
    const int64_t first = saved_ ? saved_->step() : 0;
    const double seconds_a_step = loop_.seconds() / std::max<double>(1, loop_.finished_steps());
    const int64_t steps = std::min<double>(sound - first, kMostReplaySeconds / seconds_a_step);
    if (saved_) {
      saved_->CopyTo(device_, nest_);
    } else {
      nest_.Clear();
      CUMULO_RETURN_IF_ERROR(Initialize(device_, setup_, nest_));
    }
    nest_.Advance(steps);
    return absl::OkStatus();
  }

  absl::Status WriteFlow() {
    if (diverged_) CUMULO_RETURN_IF_ERROR(ReturnToSoundFlow());
    absl::Status status = instruments_.WriteResults(ending());
    status.Update(DrawFlow());
    return status;
  }

  absl::Status DrawFlow() {
    CUMULO_ASSIGN_OR_RETURN(const Field slice,
                            ReadField(device_, setup_, nest_, ChooseSlice(setup_, true),
                                      watch_.notes().mean_density()));
    CUMULO_RETURN_IF_ERROR(Finish());
    return results_.DrawFlow(slice);
  }

  absl::Status Finish() {
    device_.Finish();
    return absl::OkStatus();
  }

  Ending ending() const {
    if (!done()) return diverged_ ? Ending::kDiverged : Ending::kUnfinished;
    return instruments_.steady() ? Ending::kSteady : Ending::kEndTime;
  }

  Device& device_;
  const WallClock::time_point start_;
  const KernelTimes earlier_kernels_;
  const v1::Case spec_;
  const Setup setup_;
  const Schedule schedule_;
  Nest nest_;
  FlowWatch watch_;
  Results results_;
  Instruments instruments_;
  TimeLoop loop_;
  // What the start-up adds to the first sample.
  v1::Monitors start_monitors_;
  // Every sample, as a checkpoint holds them.
  std::string history_;
  // That of the last checkpoint.
  std::optional<NestState> saved_;
  double setup_seconds_ = 0;
  bool diverged_ = false;
};

absl::StatusOr<std::unique_ptr<Simulation>> StartJob(Device& device, const Job& job) {
  const WallClock::time_point start = WallClock::now();
  CUMULO_ASSIGN_OR_RETURN(Setup setup, MakeSetup(device, job.spec, job.files));
  auto simulation = std::make_unique<LatticeSimulation>(device, job, std::move(setup), 0, start);
  CUMULO_RETURN_IF_ERROR(simulation->Start());
  return simulation;
}

absl::StatusOr<std::unique_ptr<Simulation>> ResumeJob(Device& device, const Job& job) {
  const WallClock::time_point start = WallClock::now();
  CUMULO_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(*job.checkpoint));
  CUMULO_ASSIGN_OR_RETURN(const CheckpointReader reader, CheckpointReader::Parse(file.bytes()));
  CUMULO_ASSIGN_OR_RETURN(const checkpoint::Run run, ReadRun(reader));
  CUMULO_ASSIGN_OR_RETURN(const Timing timing, TimingToResume(run, job.spec));
  CUMULO_ASSIGN_OR_RETURN(Setup setup,
                          MakeSetup(device, job.spec, job.files, {.kept_timing = timing}));
  auto simulation = std::make_unique<LatticeSimulation>(device, job, std::move(setup),
                                                        run.sample_interval(), start);
  CUMULO_RETURN_IF_ERROR(simulation->Resume(reader, run));
  return simulation;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Create(Device& device, const Job& job) {
  return Guarded([&] { return job.checkpoint ? ResumeJob(device, job) : StartJob(device, job); });
}

}  // namespace cumulo
