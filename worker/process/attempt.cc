#include "worker/process/attempt.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "common/service/case_inputs.h"
#include "common/service/files.h"
#include "common/service/log.h"
#include "worker/process/failure.h"
#include "worker/process/reporter.h"
#include "worker/process/uploader.h"

namespace cumulo {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kHeartbeatsPerLease = 6;

// The server keeps each version of the CSV files. Waiting for this share of the time so far keeps
// their sum in proportion to the last.
constexpr int kResultsIntervalDivisor = 20;

// The solver's side of an attempt, in a folder of its own.
class Attempt {
 public:
  Attempt(ServerLink& server, Reporter& reporter, const AttemptOptions& options,
          const std::filesystem::path& folder)
      : server_(server),
        reporter_(reporter),
        options_(options),
        inputs_(folder / "inputs"),
        results_(folder / "results"),
        uploader_(server, reporter, results_) {}

  absl::Status Run(const v1::Case& spec) {
    CUMULO_ASSIGN_OR_RETURN(const InputFiles files, DownloadInputs(spec));
    CUMULO_RETURN_IF_ERROR(MachineFault("the worker's scratch folder", MakeFolder(results_)));
    CUMULO_ASSIGN_OR_RETURN(simulation_, options_.create(spec, files, results_));
    absl::Status status = Guard([this] { return Solve(); });
    if (reporter_.dropped().stop_requested()) return status;
    status.Update(Guard([this] { return PublishResults(); }));
    simulation_.reset();
    status.Update(uploader_.Finish());
    return status;
  }

 private:
  absl::StatusOr<InputFiles> DownloadInputs(const v1::Case& spec) {
    InputFiles files;
    for (const auto& [field, digest] : InputsOf(spec)) {
      CUMULO_RETURN_IF_ERROR(CheckDigest(digest));
      if (!files.emplace(digest, inputs_ / digest).second) continue;
      CUMULO_RETURN_IF_ERROR(
          MachineFault("cannot download " + field,
                       server_.Download(digest, files[digest], reporter_.dropped())));
    }
    return files;
  }

  absl::Status Solve() {
    reporter_.SetSummary(simulation_->Summarize());
    reporter_.SetProgress(simulation_->progress());
    const Clock::time_point start = Clock::now();
    Clock::time_point results_due = start + options_.results_interval;
    while (!simulation_->done()) {
      if (reporter_.dropped().stop_requested()) return absl::CancelledError("the job was dropped");
      CUMULO_RETURN_IF_ERROR(uploader_.status());
      CUMULO_ASSIGN_OR_RETURN(std::vector<v1::Sample> samples, simulation_->Advance());
      reporter_.SetProgress(simulation_->progress());
      reporter_.AddSamples(std::move(samples));
      uploader_.Add(simulation_->TakeFinishedFiles());
      if (Clock::now() < results_due || simulation_->done()) continue;
      CUMULO_RETURN_IF_ERROR(PublishResults());
      results_due = Clock::now() +
                    std::max<Clock::duration>(options_.results_interval,
                                              (Clock::now() - start) / kResultsIntervalDivisor);
    }
    return absl::OkStatus();
  }

  absl::Status PublishResults() {
    absl::Status written = simulation_->WriteResults();
    uploader_.Add(simulation_->TakeFinishedFiles());
    reporter_.SetSummary(simulation_->Summarize());
    reporter_.SetProgress(simulation_->progress());
    return written;
  }

  ServerLink& server_;
  Reporter& reporter_;
  const AttemptOptions& options_;
  const std::filesystem::path inputs_;
  const std::filesystem::path results_;
  Uploader uploader_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace

void RunAttempt(ServerLink& server, const v1::AcquireLeaseResponse& job,
                const AttemptOptions& options, const std::stop_token& stop) {
  const std::string& id = job.lease().job_id();
  Log(LogLevel::kInfo, "job=", id, " attempt=", job.lease().attempt(), " started");
  const std::chrono::duration<double> heartbeat(job.lease_seconds() / kHeartbeatsPerLease);
  Reporter reporter(server, job.lease(), std::chrono::ceil<std::chrono::milliseconds>(heartbeat));
  const std::stop_callback give_back(stop, [&reporter] { reporter.GiveBack(); });
  const absl::StatusOr<ScratchFolder> folder = ScratchFolder::Create(options.scratch);
  const absl::Status outcome = Guard([&] {
    CUMULO_RETURN_IF_ERROR(MachineFault("the worker's scratch folder", folder.status()));
    return Attempt(server, reporter, options, folder->path()).Run(job.case_());
  });
  if (reporter.dropped().stop_requested()) return;
  Log(LogLevel::kInfo, "job=", id, outcome.ok() ? " succeeded" : " failed: ", outcome.message());
  reporter.Finish(outcome);
}

}  // namespace cumulo
