#include "worker/process/reporter.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/service/log.h"
#include "worker/process/failure.h"

namespace cumulo {
namespace {

using std::chrono::milliseconds;

// A backlog of samples goes in reports of about this size.
constexpr size_t kSampleBytes = 1 << 20;
constexpr milliseconds kGiveBackTimeout(500);

// Ten reports a second at first, and fewer in a long run, whose log would be mostly progress.
milliseconds ReportInterval(std::chrono::steady_clock::duration elapsed) {
  return std::clamp(std::chrono::duration_cast<milliseconds>(elapsed / 1000), milliseconds(100),
                    milliseconds(2000));
}

void SetOutcome(const absl::Status& outcome, v1::ReportRequest& report) {
  report.set_outcome(outcome.ok() ? v1::ReportRequest::OUTCOME_SUCCEEDED
                                  : v1::ReportRequest::OUTCOME_FAILED);
  if (!outcome.ok()) *report.mutable_error() = JobErrorOf(outcome);
}

}  // namespace

Reporter::Reporter(ServerLink& server, v1::Lease lease, milliseconds heartbeat)
    : server_(server),
      lease_(std::move(lease)),
      heartbeat_(heartbeat),
      thread_([this] { SendReports(); }) {}

Reporter::~Reporter() {
  dropped_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void Reporter::AddSamples(std::vector<v1::Sample> samples) {
  if (samples.empty()) return;
  const std::lock_guard lock(mutex_);
  std::ranges::move(samples, std::back_inserter(samples_));
  // Watchers hear at once that the run has begun.
  if (std::exchange(had_samples_, true)) return;
  urgent_ = true;
  wake_.notify_one();
}

void Reporter::SetProgress(v1::Progress progress) {
  const std::lock_guard lock(mutex_);
  *news_.mutable_progress() = std::move(progress);
}

void Reporter::SetSummary(v1::Summary summary) {
  const std::lock_guard lock(mutex_);
  *news_.mutable_summary() = std::move(summary);
}

void Reporter::AddFile(v1::ResultFile file) {
  const std::lock_guard lock(mutex_);
  *news_.add_files() = std::move(file);
}

void Reporter::Finish(const absl::Status& outcome) {
  {
    const std::lock_guard lock(mutex_);
    outcome_ = outcome;
    urgent_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Reporter::GiveBack() {
  if (!dropped_.request_stop()) return;
  v1::ReportRequest report;
  report.set_outcome(v1::ReportRequest::OUTCOME_GIVEN_BACK);
  const absl::Status status = server_.ReportOnce(Numbered(report), kGiveBackTimeout);
  Log(LogLevel::kInfo, "job=", lease_.job_id(),
      status.ok() ? " given back" : " not given back: ", status.message());
}

void Reporter::SendReports() {
  while (!dropped_.stop_requested()) {
    const v1::ReportRequest report = Numbered(AwaitReport());
    if (dropped_.stop_requested()) return;
    const absl::Status status = server_.Report(report, dropped());
    if (!status.ok()) HandleRefusal(status);
    if (!status.ok() || report.outcome() != v1::ReportRequest::OUTCOME_UNSPECIFIED) {
      dropped_.request_stop();
    }
  }
}

v1::ReportRequest Reporter::AwaitReport() {
  const auto now = std::chrono::steady_clock::now;
  const auto heartbeat_time = now() + heartbeat_;
  const milliseconds interval = std::min(ReportInterval(now() - start_), heartbeat_);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, dropped(), interval, [this] { return urgent_; })) {
    const bool has_news = !samples_.empty() || news_.ByteSizeLong() > 0;
    if (has_news || now() >= heartbeat_time || dropped_.stop_requested()) break;
  }
  v1::ReportRequest report = std::exchange(news_, {});
  for (size_t bytes = 0; !samples_.empty() && bytes < kSampleBytes; samples_.pop_front()) {
    bytes += samples_.front().ByteSizeLong();
    *report.add_samples() = std::move(samples_.front());
  }
  urgent_ = !samples_.empty();
  if (outcome_ && samples_.empty()) SetOutcome(*outcome_, report);
  return report;
}

v1::ReportRequest Reporter::Numbered(v1::ReportRequest report) {
  *report.mutable_lease() = lease_;
  report.set_number(++last_number_);
  return report;
}

void Reporter::HandleRefusal(const absl::Status& refusal) {
  if (dropped_.stop_requested()) return;
  Log(LogLevel::kWarn, "job=", lease_.job_id(), " dropped: ", refusal.ToString());
  if (absl::IsAborted(refusal) || absl::IsNotFound(refusal)) return;
  // Another attempt would meet the same refusal, so the job should fail now.
  v1::ReportRequest report;
  SetOutcome(MachineFault("the server refused the job's results", refusal), report);
  server_.Report(Numbered(report), dropped()).IgnoreError();
}

}  // namespace cumulo
