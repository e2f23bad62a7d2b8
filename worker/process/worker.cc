#include "worker/process/worker.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "common/service/files.h"
#include "common/service/log.h"
#include "common/service/sleep.h"
#include "common/version.h"
#include "worker/process/attempt.h"
#include "worker/process/failure.h"
#include "worker/process/watchdog.h"

namespace cumulo {
namespace {

using Report = v1::ReportRequest;

constexpr int kHeartbeatsPerLease = 6;
// Their answers bring pauses and cancels.
constexpr Seconds kLongestHeartbeat(0.2);

// The host and the process tell an operator where to look; the rest keeps containers apart.
std::string NewWorkerId() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  return absl::StrCat(host.data(), "-", getpid(), "-", RandomName(8));
}

Report OutcomeOf(const absl::StatusOr<bool>& done, const v1::AcquireLeaseResponse& job,
                 const Engine& engine) {
  Report report;
  if (done.ok()) {
    report.set_outcome(*done ? Report::OUTCOME_SUCCEEDED : Report::OUTCOME_GIVEN_BACK);
    return report;
  }
  *report.mutable_error() = JobErrorOf(done.status());
  report.set_outcome(Report::OUTCOME_FAILED);
  if (NeededBytes(done.status()) > 0 && !job.options().check_only()) {
    report.set_outcome(Report::OUTCOME_TOO_LARGE);
    report.set_needed_bytes(NeededBytes(done.status()));
  } else if (report.error().code() == v1::Error::INTERNAL && !engine.free_bytes().ok()) {
    report.set_outcome(Report::OUTCOME_DEVICE_BROKEN);
  }
  return report;
}

// Returns once the server knows the outcome, or the job is dropped.
void RunJob(ServerLink& server, const v1::AcquireLeaseResponse& job, const WorkerOptions& options,
            Activity& activity, const std::stop_token& stop) {
  const std::string prefix =
      absl::StrCat("job=", job.lease().job_id(), " attempt=", job.lease().attempt());
  Log(LogLevel::kInfo, prefix, " event=started");
  Reporter reporter(server, job.lease(),
                    std::min(Seconds(job.lease_seconds() / kHeartbeatsPerLease), kLongestHeartbeat),
                    stop);
  const std::jthread watchdog = StartWatchdog(server, reporter, activity, options, stop);
  const absl::StatusOr<bool> done = Guard([&]() -> absl::StatusOr<bool> {
    const absl::StatusOr<ScratchFolder> folder = ScratchFolder::Create(options.scratch);
    CUMULO_RETURN_IF_ERROR(MachineFault("the worker's scratch folder", folder.status()));
    return Attempt(server, reporter, activity, options, job, folder->path()).Run();
  });
  if (reporter.dropped().stop_requested()) return;
  activity.Enter(Phase::kDeliver);
  const Report last = OutcomeOf(done, job, options.engine);
  Log(LogLevel::kInfo, prefix, " event=ended outcome=", Report::Outcome_Name(last.outcome()),
      done.ok() ? "" : " error=", done.status().message());
  reporter.Finish(last);
}

}  // namespace

absl::Status RunWorker(std::shared_ptr<grpc::Channel> channel, const WorkerOptions& options,
                       Activity& activity, const std::stop_token& stop) {
  ServerLink server(std::move(channel));
  v1::Worker worker;
  worker.set_id(NewWorkerId());
  worker.set_device(options.engine.device);
  worker.set_kind(options.engine.kind);
  worker.set_version(Version());
  Log(LogLevel::kInfo, "worker=", worker.id(), " event=ready device=", worker.device());
  while (!stop.stop_requested()) {
    activity.Enter(Phase::kIdle);
    CUMULO_ASSIGN_OR_RETURN(const int64_t free_bytes, options.engine.free_bytes());
    worker.set_memory_bytes(free_bytes);
    const absl::StatusOr<v1::AcquireLeaseResponse> job = server.Acquire(worker, stop);
    if (job.ok()) {
      if (job->has_lease()) RunJob(server, *job, options, activity, stop);
    } else if (!stop.stop_requested()) {
      Log(LogLevel::kError, "cannot get a job: ", job.status().message());
      Sleep(std::chrono::seconds(5), stop);
    }
  }
  return absl::OkStatus();
}

}  // namespace cumulo
