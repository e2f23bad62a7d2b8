#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "server/queue/fleet.h"
#include "server/queue/job_change.h"
#include "server/queue/notifier.h"
#include "server/store/job_store.h"

namespace cumulo {

struct QueueOptions {
  // How long a lease lasts without a report.
  std::chrono::milliseconds lease = std::chrono::seconds(30);
  // A job fails when it has lost this many workers.
  int max_lost_workers = 3;
  // Submits are refused while this many jobs wait.
  int max_queued = 1'000'000;
  // Jobs whose output is larger than this are refused.
  std::function<int64_t()> free_disk_bytes = [] { return INT64_MAX; };
  std::function<WallTime()> clock = std::chrono::system_clock::now;
  // Told of each milestone of a job, once that is durable.
  std::function<void(Milestone, const JobRecord&)> observe = [](Milestone, const JobRecord&) {};
};

// A part of a job's log.
struct LogPage {
  EventBatch batch;
  // Whether the log ends here, for now.
  bool is_newest = false;
  // Whether the job has ended too.
  bool is_last = false;
};

// The jobs, and the rules for lending them to workers. Each call is one transaction, and none waits
// for another's news. Safe to use from several threads.
class JobQueue {
 public:
  JobQueue(JobStore& store, QueueOptions options);

  // The users' side, in job_queue.cc. job_service.proto documents the rules.

  // Queues a checked case. A request id that is known gives the earlier job.
  absl::StatusOr<v1::Job> Submit(const v1::SubmitJobRequest& request, const Need& need);
  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::StatusOr<LogPage> ReadLog(const std::string& id, int64_t after);
  absl::StatusOr<int64_t> Count(v1::Summary::State state);
  absl::StatusOr<v1::Job> Cancel(const std::string& id);
  absl::StatusOr<v1::Job> Pause(const std::string& id);
  absl::StatusOr<v1::Job> Resume(const v1::ResumeJobRequest& request);
  absl::Status Delete(const std::string& id);
  // Returns the jobs' ids. It takes a few at a time, so call it until there are none.
  absl::StatusOr<std::vector<std::string>> DeleteOlderThan(std::chrono::seconds age);

  // The workers' side, in lending.cc.

  // The response has no lease if no queued job suits the worker.
  absl::StatusOr<v1::AcquireLeaseResponse> Acquire(const v1::Worker& worker);
  // Aborted if the report's lease is gone.
  absl::StatusOr<v1::ReportResponse> Report(const v1::ReportRequest& report);
  // For a worker that has hung up.
  void Leave(const std::string& worker_id) { fleet_.Leave(worker_id); }
  Workers ConnectedWorkers() { return fleet_.Connected(options_.clock()); }
  // Takes jobs back from silent workers. One thread calls it, every `expiry_interval`.
  absl::Status ExpireLeases();
  std::chrono::milliseconds expiry_interval() const { return options_.lease / 10; }

  // News of a job's log, of its state alone, and of jobs to acquire.
  Notifier::Subscription WatchLog(const std::string& id) { return {notifier_, "log " + id}; }
  Notifier::Subscription WatchState(const std::string& id) { return {notifier_, "state " + id}; }
  Notifier::Subscription WatchQueue() { return {notifier_, "queue"}; }
  // Ends all waits for news.
  void Close() { notifier_.Close(); }

 private:
  using Changes = std::vector<JobChange>;

  // Runs `body`, saves its changes in the same transaction, and then spreads the news.
  absl::Status Change(absl::FunctionRef<absl::Status(JobTables&, Changes&)> body);
  // Changes one job, and returns it as it then stands.
  absl::StatusOr<v1::Job> ChangeJob(const std::string& id,
                                    absl::FunctionRef<absl::Status(JobTables&, JobChange&)> body);
  // Measures a job that has just entered the queue against the known workers.
  static absl::Status FailIfUnfit(JobTables& tables, JobChange& job);
  void Announce(const JobChange& job);
  absl::StatusOr<v1::Job> WholeJob(JobTables& tables, const JobRecord& record);

  absl::Status Grant(JobTables& tables, const v1::Worker& worker, Changes& changes,
                     v1::AcquireLeaseResponse& response);
  absl::Status UpdateDevices(JobTables& tables, WallTime now);

  JobStore& store_;
  const QueueOptions options_;
  const WallTime start_ = options_.clock();
  Fleet fleet_;
  Notifier notifier_;
  std::optional<WallTime> last_expiry_;
};

}  // namespace cumulo
