#include "server/queue/job_change.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <utility>

namespace cumulo {
namespace {

using Report = v1::ReportRequest;
using Summary = v1::Summary;

// The second is for when the first is damaged.
constexpr int kKeptCheckpoints = 2;

v1::Error Retryable(v1::Error::Code code, const std::string& message) {
  v1::Error error;
  error.set_code(code);
  error.set_message(message);
  error.set_retryable(true);
  return error;
}

}  // namespace

bool IsFinal(Summary::State state) {
  return state == Summary::SUCCEEDED || state == Summary::FAILED || state == Summary::CANCELLED;
}

JobChange::JobChange(JobRecord record, WallTime now) : record_(std::move(record)), now_(now) {}

JobChange::JobChange(const std::string& id, const v1::SubmitJobRequest& request, const Need& need,
                     WallTime now)
    : now_(now) {
  record_.set_request_id(request.request_id());
  *record_.mutable_need() = need;
  job().set_priority(request.priority());
  *job().mutable_options() = request.options();
  *job().mutable_create_time() = TimestampOf(now_);
  mutable_summary().set_id(id);
  mutable_summary().set_name(request.case_().name());
  *mutable_summary().mutable_labels() = request.labels();
  milestones_.push_back(Milestone::kSubmitted);
  Enter(Summary::QUEUED);
}

v1::ReportResponse::Stop JobChange::stop() const {
  const Summary::State next = record_.job().next_state();
  if (next == Summary::CANCELLED) return v1::ReportResponse::STOP_WITHOUT_CHECKPOINT;
  if (next == Summary::PAUSED || out_of_time()) return v1::ReportResponse::STOP_WITH_CHECKPOINT;
  return v1::ReportResponse::STOP_UNSPECIFIED;
}

void JobChange::Start(const v1::Worker& worker) {
  *record_.mutable_worker() = worker;
  record_.set_last_report(0);
  record_.set_leased_at(Microseconds(now_));
  record_.clear_passed_over();
  if (summary().attempts() == 0) *job().mutable_start_time() = TimestampOf(now_);
  mutable_summary().set_attempts(summary().attempts() + 1);
  mutable_summary().set_device(worker.device());
  milestones_.push_back(Milestone::kStarted);
  Enter(Summary::RUNNING);
  AddEvent().set_device(worker.device());
}

void JobChange::RenewLease(std::chrono::microseconds duration) {
  record_.set_lease_deadline(Microseconds(now_ + duration));
}

absl::Status JobChange::Apply(const Report& report, int most_lost) {
  record_.set_last_report(report.number());
  if (report.has_origin()) CUMULO_RETURN_IF_ERROR(RollBack(report.origin()));
  if (report.has_summary()) {
    SetResults(report.summary());
    LogSetUpWarnings(report.summary());
  }
  for (const v1::Warning& warning : report.warnings()) AddWarning(warning);
  for (const v1::Sample& sample : report.samples()) {
    if (record_.has_last_sample_step() && sample.step() <= record_.last_sample_step()) continue;
    record_.set_last_sample_step(sample.step());
    *AddEvent().mutable_sample() = sample;
  }
  if (report.has_progress()) {
    *job().mutable_progress() = report.progress();
    *AddEvent().mutable_progress() = report.progress();
  }
  files_.assign(report.files().begin(), report.files().end());
  if (report.has_checkpoint()) AddCheckpoint(report.checkpoint());
  Conclude(report, most_lost);
  return absl::OkStatus();
}

void JobChange::LoseWorker(int most_lost) {
  Lose(Milestone::kWorkerLost,
       Retryable(v1::Error::WORKER_LOST,
                 "see the workers' logs, and whether they ran out of memory"),
       most_lost);
}

void JobChange::Fail(const v1::Error& error) {
  *mutable_summary().mutable_error() = error;
  Enter(Summary::FAILED);
}

absl::Status JobChange::Stop(Summary::State wanted) {
  if (state() == wanted) return absl::OkStatus();
  if (IsFinal(state())) return Refusal("there is nothing to stop");
  if (state() != Summary::RUNNING) {
    Enter(wanted);
  } else if (record_.job().next_state() == Summary::CANCELLED && wanted != Summary::CANCELLED) {
    return Refusal("it is being cancelled");
  } else {
    job().set_next_state(wanted);
  }
  return absl::OkStatus();
}

absl::Status JobChange::Resume(bool extended) {
  if (state() == Summary::RUNNING) {
    if (extended) return Refusal("pause it before you change its end time");
    if (record_.job().next_state() == Summary::CANCELLED) return Refusal("it is being cancelled");
    job().clear_next_state();
    return absl::OkStatus();
  }
  if (state() == Summary::QUEUED) return absl::OkStatus();
  if (record_.job().options().check_only() && IsFinal(state()))
    return Refusal("it was only a check");
  if (state() == Summary::SUCCEEDED) {
    if (!extended) return Refusal("give a later end time to extend it");
    if (record_.checkpoints().empty()) return Refusal("it kept no checkpoint to extend it from");
  }
  if (const auto code = summary().error().code();
      code == v1::Error::INVALID_CASE || code == v1::Error::DIVERGED) {
    return Refusal("it would fail in the same way again; submit a corrected case");
  }
  if (state() != Summary::PAUSED) record_.clear_used_seconds();
  record_.clear_lost_workers();
  mutable_summary().clear_error();
  job().clear_end_time();
  milestones_.push_back(Milestone::kResumed);
  Enter(Summary::QUEUED);
  return absl::OkStatus();
}

absl::Status JobChange::Save(JobTables& tables) const {
  if (last_kept_epoch_) CUMULO_RETURN_IF_ERROR(tables.RemoveFilesAfter(record_, *last_kept_epoch_));
  for (const v1::ResultFile& file : files_) {
    CUMULO_RETURN_IF_ERROR(tables.PutFile(record_, file, files_epoch_));
  }
  if (checkpoints_changed_) {
    std::vector<std::string> digests;
    for (const auto& kept : record_.checkpoints()) digests.push_back(kept.checkpoint().digest());
    CUMULO_RETURN_IF_ERROR(tables.SetBlobs(record_, JobTables::Role::kCheckpoint, digests));
  }
  if (entered_state_) CUMULO_RETURN_IF_ERROR(tables.ChangeState(record_, earlier_state_));
  CUMULO_RETURN_IF_ERROR(tables.AppendEvents(record_, events_));
  return tables.Update(record_);
}

bool JobChange::out_of_time() const {
  const double limit = record_.job().options().wall_time_limit();
  return limit > 0 && record_.used_seconds() + SecondsSince(record_.leased_at(), now_) >= limit;
}

absl::Status JobChange::Refusal(const std::string& why) const {
  return absl::FailedPreconditionError(
      absl::StrCat("job ", summary().id(), " is ", Summary::State_Name(state()), ": ", why));
}

v1::Event& JobChange::AddEvent() {
  job().set_last_sequence(job().last_sequence() + 1);
  v1::Event& event = *events_.add_events();
  event.set_sequence(job().last_sequence());
  return event;
}

void JobChange::Enter(Summary::State next) {
  if (state() == Summary::RUNNING) {
    record_.set_used_seconds(record_.used_seconds() + SecondsSince(record_.leased_at(), now_));
  }
  entered_state_ = true;
  mutable_summary().set_state(next);
  job().clear_next_state();
  AddEvent().set_state(next);
  if (next == Summary::QUEUED) {
    record_.set_queued_at(Microseconds(now_));
    mutable_summary().clear_stop_reason();
  }
  if (next == Summary::PAUSED) milestones_.push_back(Milestone::kPaused);
  if (next == Summary::CANCELLED) mutable_summary().set_stop_reason("cancelled");
  if (IsFinal(next)) {
    *job().mutable_end_time() = TimestampOf(now_);
    milestones_.push_back(Milestone::kEnded);
  }
}

void JobChange::Conclude(const Report& report, int most_lost) {
  switch (report.outcome()) {
    case Report::OUTCOME_SUCCEEDED:
      if (job().options().skip_final_checkpoint()) KeepCheckpoints(0, 0);
      return Enter(Summary::SUCCEEDED);
    case Report::OUTCOME_FAILED:
      return Fail(report.error());
    case Report::OUTCOME_GIVEN_BACK:
      if (stop() == v1::ReportResponse::STOP_UNSPECIFIED)
        milestones_.push_back(Milestone::kGivenBack);
      return Release();
    case Report::OUTCOME_DEVICE_BROKEN:
      return Lose(Milestone::kDeviceBroken, report.error(), most_lost);
    case Report::OUTCOME_TOO_LARGE: {
      // More than that worker offered, or the job would come straight back to it.
      const int64_t bytes = std::max(report.needed_bytes(), record_.worker().memory_bytes() + 1);
      record_.mutable_need()->set_least_bytes(bytes);
      record_.mutable_need()->set_ample_bytes(bytes);
      milestones_.push_back(Milestone::kTooLarge);
      return Release();
    }
    default:
      return;
  }
}

void JobChange::Lose(Milestone how, const v1::Error& error, int most_lost) {
  milestones_.push_back(how);
  record_.set_lost_workers(record_.lost_workers() + 1);
  if (record_.lost_workers() < most_lost || stop() != v1::ReportResponse::STOP_UNSPECIFIED) {
    return Release();
  }
  Fail(Retryable(error.code(),
                 absl::StrCat("the job lost its worker ", most_lost, " times; ", error.message())));
}

// The attempt's results stay until the next one has begun, which it may never do.
void JobChange::Release() {
  if (job().next_state() != Summary::STATE_UNSPECIFIED) return Enter(job().next_state());
  if (!out_of_time()) return Enter(Summary::QUEUED);
  mutable_summary().set_stop_reason("wall_time");
  Fail(Retryable(
      v1::Error::WALL_TIME_LIMIT,
      absl::StrCat("the job reached its wall-time limit of ", job().options().wall_time_limit(),
                   " s before its end; resume it to go on")));
}

absl::Status JobChange::RollBack(const v1::Checkpoint& origin) {
  const auto& kept = record_.checkpoints();
  const auto found = std::ranges::find(kept, origin.digest(),
                                       [](const auto& one) { return one.checkpoint().digest(); });
  if (found == kept.end() && !origin.digest().empty()) {
    return absl::InvalidArgumentError("the attempt's origin is no checkpoint of this job");
  }
  last_kept_epoch_ = found == kept.end() ? -1 : found->epoch();
  KeepCheckpoints(static_cast<int>(found - kept.begin()), kKeptCheckpoints);
  return absl::OkStatus();
}

void JobChange::AddCheckpoint(const v1::Checkpoint& checkpoint) {
  auto& kept = *record_.mutable_checkpoints();
  *kept.Add()->mutable_checkpoint() = checkpoint;
  kept.rbegin()->set_epoch(record_.epoch());
  std::rotate(kept.pointer_begin(), kept.pointer_end() - 1, kept.pointer_end());
  record_.set_epoch(record_.epoch() + 1);
  KeepCheckpoints(0, kKeptCheckpoints);
  milestones_.push_back(Milestone::kCheckpointed);
}

void JobChange::KeepCheckpoints(int first, int most) {
  auto& kept = *record_.mutable_checkpoints();
  kept.DeleteSubrange(0, first);
  while (kept.size() > most) kept.RemoveLast();
  job().clear_checkpoint();
  if (!kept.empty()) *job().mutable_checkpoint() = kept[0].checkpoint();
  checkpoints_changed_ = true;
}

void JobChange::SetResults(Summary results) {
  results.set_id(summary().id());
  results.set_name(summary().name());
  *results.mutable_labels() = summary().labels();
  results.set_state(state());
  results.set_device(summary().device());
  results.set_attempts(summary().attempts());
  results.clear_error();
  results.mutable_warnings()->MergeFrom(record_.warnings());
  mutable_summary() = std::move(results);
}

// It replaces an earlier one with its code, and is logged anew.
void JobChange::AddWarning(const v1::Warning& warning) {
  for (auto* warnings : {record_.mutable_warnings(), mutable_summary().mutable_warnings()}) {
    const auto found = std::ranges::find(*warnings, warning.code(), &v1::Warning::code);
    *(found == warnings->end() ? warnings->Add() : &*found) = warning;
  }
  *AddEvent().mutable_warning() = warning;
}

// Later summaries also judge the results so far. More steps may prove them wrong, and the log
// cannot take a warning back. A warning's numbers may change from attempt to attempt, so it is
// known by its code and by its place among those with that code.
void JobChange::LogSetUpWarnings(const Summary& results) {
  if (results.steps() > 0) return;
  std::map<std::string, int> seen;
  for (const v1::Warning& warning : results.warnings()) {
    int& logged = (*record_.mutable_logged_warnings())[warning.code()];
    if (++seen[warning.code()] <= logged) continue;
    ++logged;
    *AddEvent().mutable_warning() = warning;
  }
}

}  // namespace cumulo
