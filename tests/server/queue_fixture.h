#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "server/queue/job_queue.h"
#include "server/store/data_folder.h"
#include "tests/server/events.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {

using Report = v1::ReportRequest;

inline Report MakeReport(const v1::Lease& lease, int number, const std::vector<int>& steps = {},
                         Report::Outcome outcome = Report::OUTCOME_UNSPECIFIED) {
  Report report;
  *report.mutable_lease() = lease;
  report.set_number(number);
  report.set_outcome(outcome);
  for (const int step : steps) report.add_samples()->set_step(step);
  return report;
}

inline v1::Worker MakeWorker(const std::string& id, double bytes = 0,
                             v1::DeviceKind kind = v1::DEVICE_KIND_CPU) {
  v1::Worker worker;
  worker.set_id(id);
  worker.set_device(id);
  worker.set_kind(kind);
  worker.set_memory_bytes(static_cast<int64_t>(bytes));
  return worker;
}

// A queue on a real database, with a clock that the test moves.
class QueueFixture : public testing::Test {
 protected:
  QueueFixture() {
    options_.clock = [this] { return now_; };
    Restart();
  }

  void Restart() {
    queue_.reset();
    data_.reset();
    data_.emplace(Must(DataFolder::Open(folder_.path(), false)));
    queue_.emplace(data_->jobs, options_);
    Must(queue_->ExpireLeases());
  }

  // Lets time pass on a server that is awake.
  void Pass(int seconds) {
    for (; seconds > 0; seconds -= 10) {
      now_ += std::chrono::seconds(std::min(seconds, 10));
      Must(queue_->ExpireLeases());
    }
  }

  std::string Submit(const v1::SubmitJobRequest& request, const Need& need = {}) {
    return Must(queue_->Submit(request, need)).summary().id();
  }

  std::string Submit(const std::string& name = "", int priority = 0, const Need& need = {}) {
    v1::SubmitJobRequest request;
    request.mutable_case_()->set_name(name);
    request.set_priority(priority);
    return Submit(request, need);
  }

  v1::Lease Acquire(const v1::Worker& worker) { return Must(queue_->Acquire(worker)).lease(); }
  v1::Lease Acquire(const std::string& worker_id) { return Acquire(MakeWorker(worker_id)); }
  v1::ReportResponse::Stop Send(const Report& report) {
    return Must(queue_->Report(report)).stop();
  }
  void End(const v1::Lease& lease, Report::Outcome outcome = Report::OUTCOME_SUCCEEDED) {
    Send(MakeReport(lease, 1000, {}, outcome));
  }

  absl::StatusOr<v1::Job> Resume(const std::string& id, std::optional<double> end = {}) {
    v1::ResumeJobRequest request;
    request.set_id(id);
    if (end) request.set_end_time(*end);
    return queue_->Resume(request);
  }

  v1::Job JobOf(const std::string& id) { return Must(queue_->Get(id)); }
  v1::Summary SummaryOf(const std::string& id) { return JobOf(id).summary(); }
  v1::Summary::State StateOf(const std::string& id) { return SummaryOf(id).state(); }
  std::string StoryOf(const std::string& id, int after = 0) {
    return Story(Must(queue_->ReadLog(id, after)).batch.events());
  }

  TestFolder folder_;
  WallTime now_ = WallTime(std::chrono::seconds(1'000'000));
  QueueOptions options_;
  std::optional<DataFolder> data_;
  std::optional<JobQueue> queue_;
};

}  // namespace cumulo
