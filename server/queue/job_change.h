#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"
#include "cumulo/v1/lease_service.pb.h"
#include "server/queue/wall_time.h"
#include "server/store/job_tables.h"

namespace cumulo {

bool IsFinal(v1::Summary::State state);

// What happens to a job, for logs and metrics.
enum class Milestone {
  kSubmitted,
  kStarted,
  kCheckpointed,
  kGivenBack,
  kWorkerLost,
  kDeviceBroken,
  kTooLarge,
  kPaused,
  kResumed,
  kEnded,
};

// One job during one transaction: the steps of its life, and the events that they log.
class JobChange {
 public:
  JobChange(JobRecord record, WallTime now);
  // A new, queued job.
  JobChange(const std::string& id, const v1::SubmitJobRequest& request, const Need& need,
            WallTime now);

  const JobRecord& record() const { return record_; }
  JobRecord& record() { return record_; }
  const v1::Summary& summary() const { return record_.job().summary(); }
  v1::Summary::State state() const { return summary().state(); }
  const std::vector<Milestone>& milestones() const { return milestones_; }
  bool entered_state() const { return entered_state_; }
  bool has_events() const { return !events_.events().empty(); }
  double lease_seconds_left() const { return -SecondsSince(record_.lease_deadline(), now_); }
  // What a running job's worker is to do.
  v1::ReportResponse::Stop stop() const;

  // Begins the next attempt.
  void Start(const v1::Worker& worker);
  void RenewLease(std::chrono::microseconds duration);
  // The job fails when it has lost `most_lost` workers.
  absl::Status Apply(const v1::ReportRequest& report, int most_lost);
  void LoseWorker(int most_lost);
  void Fail(const v1::Error& error);

  // Pauses or cancels the job: at once, or when its worker has given it back.
  absl::Status Stop(v1::Summary::State wanted);
  // `extended` tells whether it has been given a later end.
  absl::Status Resume(bool extended);

  absl::Status Save(JobTables& tables) const;

 private:
  v1::Job& job() { return *record_.mutable_job(); }
  v1::Summary& mutable_summary() { return *job().mutable_summary(); }
  bool out_of_time() const;
  absl::Status Refusal(const std::string& why) const;
  v1::Event& AddEvent();
  void Enter(v1::Summary::State state);

  void Conclude(const v1::ReportRequest& report, int most_lost);
  void Lose(Milestone how, const v1::Error& error, int most_lost);
  void Release();

  absl::Status RollBack(const v1::Checkpoint& origin);
  void AddCheckpoint(const v1::Checkpoint& checkpoint);
  void KeepCheckpoints(int first, int most);

  void SetResults(v1::Summary results);
  void AddWarning(const v1::Warning& warning);
  void LogSetUpWarnings(const v1::Summary& results);

  JobRecord record_;
  WallTime now_;
  v1::Summary::State earlier_state_ = state();
  std::vector<Milestone> milestones_;
  EventBatch events_;
  bool entered_state_ = false;
  bool checkpoints_changed_ = false;
  std::optional<int64_t> last_kept_epoch_;
  std::vector<v1::ResultFile> files_;
  int64_t files_epoch_ = record_.epoch();
};

}  // namespace cumulo
