#include "worker/process/attempt.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "common/plan/plan.h"
#include "common/service/case_inputs.h"
#include "common/service/files.h"
#include "worker/process/failure.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

// The server keeps each version of the CSV files for a while. Waiting for this share of the time so
// far keeps their sum in proportion to the last.
constexpr int kResultsIntervalDivisor = 20;

// The time until the next checkpoint is at least this many times the solver's wait for the last,
// and this many times its upload, so that checkpoints cost a few per cent.
constexpr int kStallFactor = 30;
constexpr int kUploadFactor = 5;
// A worker that was frozen, or whose server was away, has measured nonsense.
constexpr Seconds kLongestRest(1800);

absl::Status EmptyFolder(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  return MachineFault("the worker's scratch folder", MakeFolder(folder));
}

}  // namespace

Attempt::Attempt(ServerLink& server, Reporter& reporter, Activity& activity,
                 const WorkerOptions& options, const v1::AcquireLeaseResponse& lease,
                 const fs::path& folder)
    : server_(server),
      reporter_(reporter),
      activity_(activity),
      options_(options),
      lease_(lease),
      inputs_(folder / "inputs"),
      job_{.spec = lease.case_(), .files = {}, .folder = folder / "results"},
      uploader_(server, reporter, job_.folder, folder / "checkpoint") {}

absl::StatusOr<bool> Attempt::Run() {
  CUMULO_RETURN_IF_ERROR(DownloadInputs());
  if (lease_.options().check_only()) {
    CUMULO_RETURN_IF_ERROR(Check());
    return true;
  }
  CUMULO_RETURN_IF_ERROR(SetUp());
  absl::Status status = Guard([this] { return Solve(); });
  const bool done = simulation_->done();
  if (reporter_.dropped().stop_requested()) return false;
  status.Update(Guard([&] { return status.ok() ? SaveAtEnd() : PublishResults(); }));
  activity_.Enter(Phase::kDeliver);
  simulation_.reset();
  status.Update(uploader_.Finish());
  CUMULO_RETURN_IF_ERROR(status);
  return done;
}

absl::Status Attempt::DownloadInputs() {
  activity_.Enter(Phase::kDownload);
  for (const auto& [field, digest] : InputsOf(job_.spec)) {
    CUMULO_RETURN_IF_ERROR(CheckDigest(digest));
    if (!job_.files.emplace(digest, inputs_ / digest).second) continue;
    const absl::Status status = server_.Download(digest, inputs_ / digest, reporter_.dropped());
    if (absl::IsDataLoss(status) || absl::IsNotFound(status)) {
      return absl::InternalError(absl::StrCat(field, ": ", status.message(),
                                              "; submit the case again, to upload it anew"));
    }
    CUMULO_RETURN_IF_ERROR(MachineFault("cannot download " + field, status));
  }
  return absl::OkStatus();
}

absl::Status Attempt::Check() {
  activity_.Enter(Phase::kSetUp);
  CUMULO_RETURN_IF_ERROR(EmptyFolder(job_.folder));
  CUMULO_ASSIGN_OR_RETURN(v1::Summary summary, options_.engine.inspect(job_));
  activity_.Enter(Phase::kDeliver);
  reporter_.SetSummary(std::move(summary));
  for (const fs::directory_entry& file : fs::directory_iterator(job_.folder)) {
    if (file.is_regular_file()) uploader_.Add({file.path().filename()});
  }
  return uploader_.Finish();
}

absl::Status Attempt::SetUp() {
  for (int i = 0; i < lease_.checkpoints_size(); ++i) {
    absl::Status status = Resume(lease_.checkpoints(i));
    if (!absl::IsDataLoss(status) && !absl::IsNotFound(status)) return status;
    const std::string fallback = i + 1 < lease_.checkpoints_size()
                                     ? absl::StrCat("step ", lease_.checkpoints(i + 1).step())
                                     : "the start";
    reporter_.AddWarning(MakeWarning(
        "bad_checkpoint",
        absl::StrCat("the checkpoint of step ", lease_.checkpoints(i).step(), " cannot be used (",
                     status.message(), "), so the job went on from ", fallback)));
  }
  activity_.Enter(Phase::kSetUp);
  job_.checkpoint.reset();
  CUMULO_RETURN_IF_ERROR(EmptyFolder(job_.folder));
  CUMULO_ASSIGN_OR_RETURN(simulation_, options_.engine.create(job_));
  reporter_.SetOrigin({});
  return absl::OkStatus();
}

absl::Status Attempt::Resume(const v1::Checkpoint& checkpoint) {
  activity_.Enter(Phase::kDownload);
  job_.checkpoint = inputs_ / "checkpoint";
  absl::Status status =
      server_.Download(checkpoint.digest(), *job_.checkpoint, reporter_.dropped());
  if (absl::IsDataLoss(status) || absl::IsNotFound(status)) return status;
  CUMULO_RETURN_IF_ERROR(MachineFault("cannot download the checkpoint", status));
  activity_.Enter(Phase::kSetUp);
  CUMULO_RETURN_IF_ERROR(EmptyFolder(job_.folder));
  auto simulation = options_.engine.create(job_);
  std::error_code ignored;
  fs::remove(*job_.checkpoint, ignored);
  CUMULO_ASSIGN_OR_RETURN(simulation_, std::move(simulation));
  reporter_.SetOrigin(checkpoint);
  return absl::OkStatus();
}

absl::Status Attempt::Solve() {
  activity_.Enter(Phase::kSolve);
  reporter_.SetSummary(simulation_->Summarize());
  reporter_.SetProgress(simulation_->progress());
  const Seconds start = Now();
  checkpoint_due_ = start + options_.checkpoint_interval;
  // The server has just dropped the results that were newer than the checkpoint.
  Seconds results_due = job_.checkpoint ? start : start + options_.results_interval;
  while (!simulation_->done() && !reporter_.should_stop()) {
    CUMULO_RETURN_IF_ERROR(Advance());
    if (simulation_->done() || reporter_.should_stop()) break;
    CUMULO_RETURN_IF_ERROR(SaveIfDue());
    if (Now() < results_due) continue;
    CUMULO_RETURN_IF_ERROR(PublishResults());
    results_due =
        Now() + std::max(options_.results_interval, (Now() - start) / kResultsIntervalDivisor);
  }
  return absl::OkStatus();
}

absl::Status Attempt::Advance() {
  activity_.Enter(Phase::kSolve);
  CUMULO_RETURN_IF_ERROR(uploader_.status());
  CUMULO_ASSIGN_OR_RETURN(std::vector<v1::Sample> samples, simulation_->Advance());
  advanced_ = true;
  v1::Progress progress = simulation_->progress();
  activity_.set_mlups(progress.mlups());
  reporter_.SetProgress(std::move(progress));
  reporter_.AddSamples(std::move(samples));
  uploader_.Add(simulation_->TakeFinishedFiles());
  return absl::OkStatus();
}

absl::Status Attempt::SaveIfDue() {
  const Seconds start = Now();
  if (start < checkpoint_due_) return absl::OkStatus();
  const std::optional<Uploader::Delivery> last = uploader_.last_checkpoint();
  if (!last || start < last->end + std::min(kUploadFactor * last->duration, kLongestRest))
    return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(std::optional<Checkpoint> checkpoint, TakeCheckpoint());
  if (checkpoint) uploader_.AddCheckpoint(*std::move(checkpoint));
  checkpoint_due_ = Now() + std::max(options_.checkpoint_interval,
                                     std::min(kStallFactor * (Now() - start), kLongestRest));
  return absl::OkStatus();
}

absl::Status Attempt::SaveAtEnd() {
  const bool wanted = simulation_->done()
                          ? !lease_.options().skip_final_checkpoint()
                          : reporter_.stop() != v1::ReportResponse::STOP_WITHOUT_CHECKPOINT;
  if (!wanted || !advanced_) return PublishResults();
  activity_.Enter(Phase::kCheckpoint);
  // The host may have no room for two.
  uploader_.AwaitCheckpoint();
  absl::StatusOr<std::optional<Checkpoint>> checkpoint = TakeCheckpoint();
  absl::Status status = checkpoint.status();
  status.Update(PublishResults());
  if (status.ok() && *checkpoint) uploader_.AddCheckpoint(**std::move(checkpoint));
  return status;
}

absl::StatusOr<std::optional<Checkpoint>> Attempt::TakeCheckpoint() {
  activity_.Enter(Phase::kCheckpoint);
  absl::StatusOr<Checkpoint> checkpoint = simulation_->TakeCheckpoint();
  if (absl::IsResourceExhausted(checkpoint.status()) && !IsDiskFull(checkpoint.status())) {
    reporter_.AddWarning(NoCheckpoint(checkpoint.status()));
    return std::nullopt;
  }
  CUMULO_RETURN_IF_ERROR(checkpoint.status());
  reporter_.AddSamples(std::move(checkpoint->samples));
  uploader_.Add(simulation_->TakeFinishedFiles());
  return *std::move(checkpoint);
}

absl::Status Attempt::PublishResults() {
  activity_.Enter(Phase::kResults);
  absl::Status written = simulation_->WriteResults();
  uploader_.Add(simulation_->TakeFinishedFiles());
  reporter_.SetSummary(simulation_->Summarize());
  reporter_.SetProgress(simulation_->progress());
  return written;
}

}  // namespace cumulo
