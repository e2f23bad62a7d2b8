#include "server/queue/job_change.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/util/time_util.h>

#include <map>
#include <utility>

namespace cumulo {
namespace {

int64_t Microseconds(WallTime time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

google::protobuf::Timestamp TimestampOf(WallTime time) {
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(Microseconds(time));
}

}  // namespace

bool IsFinal(v1::Summary::State state) {
  return state == v1::Summary::SUCCEEDED || state == v1::Summary::FAILED;
}

JobChange::JobChange(JobRecord record, WallTime now) : record_(std::move(record)), now_(now) {}

JobChange::JobChange(const std::string& id, const v1::SubmitJobRequest& request, WallTime now)
    : now_(now) {
  record_.set_request_id(request.request_id());
  record_.mutable_job()->set_priority(request.priority());
  *record_.mutable_job()->mutable_create_time() = TimestampOf(now_);
  mutable_summary().set_id(id);
  mutable_summary().set_name(request.case_().name());
  *mutable_summary().mutable_labels() = request.labels();
  Enter(v1::Summary::QUEUED);
}

bool JobChange::lease_expired() const { return record_.lease_deadline() <= Microseconds(now_); }

void JobChange::Start(const v1::Worker& worker) {
  record_.set_worker_id(worker.id());
  record_.set_last_report(0);
  if (summary().attempts() == 0) *record_.mutable_job()->mutable_start_time() = TimestampOf(now_);
  mutable_summary().set_attempts(summary().attempts() + 1);
  mutable_summary().set_device(worker.device());
  Enter(v1::Summary::RUNNING);
  AddEvent().set_device(worker.device());
}

void JobChange::RenewLease(std::chrono::microseconds duration) {
  record_.set_lease_deadline(Microseconds(now_ + duration));
}

void JobChange::Apply(const v1::ReportRequest& report) {
  record_.set_last_report(report.number());
  if (report.has_summary()) SetResults(report.summary());
  LogNewWarnings();
  for (const v1::Sample& sample : report.samples()) {
    if (record_.has_last_sample_step() && sample.step() <= record_.last_sample_step()) continue;
    record_.set_last_sample_step(sample.step());
    *AddEvent().mutable_sample() = sample;
  }
  if (report.has_progress()) {
    *record_.mutable_job()->mutable_progress() = report.progress();
    *AddEvent().mutable_progress() = report.progress();
  }
  if (report.outcome() == v1::ReportRequest::OUTCOME_SUCCEEDED) Enter(v1::Summary::SUCCEEDED);
  if (report.outcome() == v1::ReportRequest::OUTCOME_FAILED) Fail(report.error());
  if (report.outcome() == v1::ReportRequest::OUTCOME_GIVEN_BACK) Requeue();
}

void JobChange::LoseWorker(int limit) {
  record_.set_lost_leases(record_.lost_leases() + 1);
  if (record_.lost_leases() < limit) return Requeue();
  v1::Error error;
  error.set_code(v1::Error::WORKER_LOST);
  error.set_message(
      absl::StrCat("the job lost its worker ", limit,
                   " times; see the workers' logs, and whether they ran out of memory"));
  error.set_retryable(true);
  Fail(error);
}

absl::Status JobChange::Save(JobTables& tables) const {
  if (drop_files_) CUMULO_RETURN_IF_ERROR(tables.RemoveFiles(summary().id()));
  CUMULO_RETURN_IF_ERROR(tables.AppendEvents(summary().id(), events_));
  return tables.Update(record_);
}

v1::Event& JobChange::AddEvent() {
  record_.set_last_event(record_.last_event() + 1);
  v1::Event& event = *events_.add_events();
  event.set_sequence(record_.last_event());
  return event;
}

void JobChange::Enter(v1::Summary::State state) {
  entered_state_ = true;
  mutable_summary().set_state(state);
  AddEvent().set_state(state);
  if (IsFinal(state)) *record_.mutable_job()->mutable_end_time() = TimestampOf(now_);
}

void JobChange::Fail(const v1::Error& error) {
  *mutable_summary().mutable_error() = error;
  Enter(v1::Summary::FAILED);
}

// The next attempt runs from the start, so this one's results go.
void JobChange::Requeue() {
  SetResults({});
  mutable_summary().clear_device();
  record_.mutable_job()->clear_progress();
  drop_files_ = true;
  Enter(v1::Summary::QUEUED);
}

void JobChange::SetResults(v1::Summary results) {
  results.set_id(summary().id());
  results.set_name(summary().name());
  *results.mutable_labels() = summary().labels();
  results.set_state(summary().state());
  results.set_device(summary().device());
  results.set_attempts(summary().attempts());
  results.clear_error();
  mutable_summary() = std::move(results);
}

// A warning's numbers may change from report to report, so it is known by its code and by its
// place among those with that code.
void JobChange::LogNewWarnings() {
  std::map<std::string, int> seen;
  for (const v1::Warning& warning : summary().warnings()) {
    int& logged = (*record_.mutable_logged_warnings())[warning.code()];
    if (++seen[warning.code()] <= logged) continue;
    ++logged;
    *AddEvent().mutable_warning() = warning;
  }
}

}  // namespace cumulo
