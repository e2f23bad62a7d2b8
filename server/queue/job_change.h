#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"
#include "cumulo/v1/lease_service.pb.h"
#include "server/store/job_store.h"

namespace cumulo {

using WallTime = std::chrono::system_clock::time_point;

bool IsFinal(v1::Summary::State state);

// One job during one transaction: the steps of its life, and the events that they log.
class JobChange {
 public:
  JobChange(JobRecord record, WallTime now);
  // A new, queued job.
  JobChange(const std::string& id, const v1::SubmitJobRequest& request, WallTime now);

  const JobRecord& record() const { return record_; }
  const v1::Summary& summary() const { return record_.job().summary(); }
  bool entered_state() const { return entered_state_; }
  bool has_events() const { return !events_.events().empty(); }
  bool lease_expired() const;

  // Begins the next attempt.
  void Start(const v1::Worker& worker);
  void RenewLease(std::chrono::microseconds duration);
  // Takes in all of a report but its files.
  void Apply(const v1::ReportRequest& report);
  // Queues the job again, or fails it if it has now lost `limit` workers.
  void LoseWorker(int limit);

  absl::Status Save(JobTables& tables) const;

 private:
  v1::Summary& mutable_summary() { return *record_.mutable_job()->mutable_summary(); }
  v1::Event& AddEvent();
  void Enter(v1::Summary::State state);
  void Fail(const v1::Error& error);
  void Requeue();
  void SetResults(v1::Summary results);
  void LogNewWarnings();

  JobRecord record_;
  WallTime now_;
  EventBatch events_;
  bool entered_state_ = false;
  bool drop_files_ = false;
};

}  // namespace cumulo
