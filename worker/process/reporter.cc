#include "worker/process/reporter.h"

#include <algorithm>
#include <utility>

#include "common/service/log.h"
#include "worker/process/failure.h"

namespace cumulo {
namespace {

// A backlog of samples goes in reports of about this size.
constexpr size_t kSampleBytes = 1 << 20;
constexpr std::chrono::milliseconds kGiveBackTimeout(500);

// News ten times a second at first, and less in a long run, whose log would be mostly progress.
Seconds NewsInterval(Seconds elapsed) {
  return std::clamp(elapsed / 1000, Seconds(0.1), Seconds(2));
}

}  // namespace

Reporter::Reporter(ServerLink& server, v1::Lease lease, Seconds heartbeat, std::stop_token leave)
    : server_(server),
      lease_(std::move(lease)),
      heartbeat_(heartbeat),
      leave_(std::move(leave)),
      thread_([this] { SendReports(); }) {}

Reporter::~Reporter() {
  dropped_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void Reporter::SetOrigin(v1::Checkpoint origin) {
  Log(LogLevel::kInfo, "job=", job_id(), " event=set_up step=", origin.step());
  const std::lock_guard lock(mutex_);
  *OpenReport().mutable_origin() = std::move(origin);
}

void Reporter::AddSamples(std::vector<v1::Sample> samples) {
  if (samples.empty()) return;
  const std::lock_guard lock(mutex_);
  for (v1::Sample& sample : samples) {
    v1::ReportRequest& report = OpenReport();
    sample_bytes_ += sample.ByteSizeLong();
    *report.add_samples() = std::move(sample);
  }
  // Watchers hear at once that the run has begun.
  if (!std::exchange(had_samples_, true)) Hurry();
}

void Reporter::SetProgress(v1::Progress progress) {
  const std::lock_guard lock(mutex_);
  *OpenReport().mutable_progress() = std::move(progress);
}

void Reporter::SetSummary(v1::Summary summary) {
  const std::lock_guard lock(mutex_);
  // The server logs the warnings of the summary before the first step, so it must get that one.
  if (const v1::Summary& waiting = OpenReport().summary();
      waiting.steps() == 0 && !waiting.warnings().empty()) {
    waiting_.emplace_back();
  }
  *OpenReport().mutable_summary() = std::move(summary);
}

void Reporter::AddWarning(v1::Warning warning) {
  if (dropped_.stop_requested()) return;
  Log(LogLevel::kWarn, "job=", job_id(), " event=", warning.code(), " error=", warning.message());
  const std::lock_guard lock(mutex_);
  *OpenReport().add_warnings() = std::move(warning);
}

void Reporter::AddFile(v1::ResultFile file) {
  const std::lock_guard lock(mutex_);
  *OpenReport().add_files() = std::move(file);
}

void Reporter::AddCheckpoint(v1::Checkpoint checkpoint) {
  const std::lock_guard lock(mutex_);
  *OpenReport().mutable_checkpoint() = std::move(checkpoint);
  Hurry();
}

void Reporter::Finish(const v1::ReportRequest& outcome) {
  {
    const std::lock_guard lock(mutex_);
    OpenReport().MergeFrom(outcome);
    Hurry();
  }
  thread_.join();
}

void Reporter::GiveBack() {
  if (!dropped_.request_stop()) return;
  v1::ReportRequest report;
  report.set_outcome(v1::ReportRequest::OUTCOME_GIVEN_BACK);
  const absl::Status status = server_.ReportOnce(Numbered(report), kGiveBackTimeout).status();
  Log(LogLevel::kInfo, "job=", job_id(),
      status.ok() ? " event=given_back" : " event=dropped error=", status.message());
}

bool Reporter::should_stop() const {
  return stop_ != v1::ReportResponse::STOP_UNSPECIFIED || leave_.stop_requested() ||
         dropped_.stop_requested();
}

// A checkpoint closes its report, because the server takes the files in it for earlier ones.
v1::ReportRequest& Reporter::OpenReport() {
  if (waiting_.empty() || waiting_.back().has_checkpoint() || sample_bytes_ >= kSampleBytes) {
    waiting_.emplace_back();
    sample_bytes_ = 0;
  }
  return waiting_.back();
}

void Reporter::Hurry() {
  urgent_ = true;
  wake_.notify_one();
}

void Reporter::SendReports() {
  while (!dropped_.stop_requested()) {
    const v1::ReportRequest report = Numbered(AwaitReport());
    if (dropped_.stop_requested()) return;
    const absl::StatusOr<v1::ReportResponse> answer = server_.Report(report, dropped());
    if (answer.ok()) {
      stop_ = answer->stop();
    } else {
      HandleRefusal(answer.status());
    }
    if (!answer.ok() || report.outcome() != v1::ReportRequest::OUTCOME_UNSPECIFIED) {
      dropped_.request_stop();
    }
  }
}

v1::ReportRequest Reporter::AwaitReport() {
  const Seconds interval = NewsInterval(Now() - start_);
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, dropped(), std::min(interval, heartbeat_), [this] { return urgent_; });
  if (waiting_.empty() || (!urgent_ && Now() < news_due_)) return {};
  v1::ReportRequest report = std::move(waiting_.front());
  waiting_.pop_front();
  urgent_ = !waiting_.empty();
  news_due_ = Now() + interval;
  return report;
}

v1::ReportRequest Reporter::Numbered(v1::ReportRequest report) {
  *report.mutable_lease() = lease_;
  report.set_number(++last_number_);
  return report;
}

void Reporter::HandleRefusal(const absl::Status& refusal) {
  if (dropped_.stop_requested()) return;
  Log(LogLevel::kWarn, "job=", job_id(), " event=dropped error=", refusal.ToString());
  if (absl::IsAborted(refusal) || absl::IsNotFound(refusal)) return;
  // Another attempt would meet the same refusal, so the job should fail now.
  v1::ReportRequest report;
  report.set_outcome(v1::ReportRequest::OUTCOME_FAILED);
  *report.mutable_error() = JobErrorOf(absl::InternalError(
      absl::StrCat("the server refused the job's results: ", refusal.message())));
  server_.Report(Numbered(report), dropped()).IgnoreError();
}

}  // namespace cumulo
