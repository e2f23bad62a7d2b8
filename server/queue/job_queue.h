#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "server/queue/job_change.h"
#include "server/queue/notifier.h"
#include "server/store/job_store.h"

namespace cumulo {

struct QueueOptions {
  // How long a lease lasts without a report.
  std::chrono::milliseconds lease = std::chrono::seconds(30);
  // A job fails when it has lost this many workers.
  int max_lost_workers = 3;
  std::function<WallTime()> clock = std::chrono::system_clock::now;
  // Told of each state that a job enters, once that is durable.
  std::function<void(const JobRecord&)> on_state = [](const JobRecord&) {};
};

// A part of a job's log.
struct LogPage {
  EventBatch batch;
  // Whether the log ends here for good.
  bool is_last = false;
};

// The jobs, and the rules for lending them to workers. Each call is one transaction, and none waits
// for another's news. Safe to use from several threads.
class JobQueue {
 public:
  JobQueue(JobStore& store, QueueOptions options);

  // Queues a checked case. A request id that is known gives the earlier job.
  absl::StatusOr<v1::Job> Submit(const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::StatusOr<LogPage> ReadLog(const std::string& id, int64_t after);
  absl::StatusOr<int64_t> Count(v1::Summary::State state);

  // The response has no lease if no job is queued.
  absl::StatusOr<v1::AcquireLeaseResponse> Acquire(const v1::Worker& worker);
  // Aborted if the report's lease is gone.
  absl::Status Report(const v1::ReportRequest& report);
  // Takes jobs back from silent workers. One thread calls it, every `expiry_interval`.
  absl::Status ExpireLeases();
  std::chrono::milliseconds expiry_interval() const { return options_.lease / 10; }

  // News of a job's log, and of jobs to acquire.
  Notifier::Subscription WatchLog(const std::string& id) { return {notifier_, "job " + id}; }
  Notifier::Subscription WatchQueue() { return {notifier_, "queue"}; }
  // Ends all waits for news.
  void Close() { notifier_.Close(); }

 private:
  using Changes = std::vector<JobChange>;

  // Runs `body`, saves its changes in the same transaction, and then spreads the news.
  absl::Status Change(absl::FunctionRef<absl::Status(JobTables&, Changes&)> body);

  JobStore& store_;
  QueueOptions options_;
  Notifier notifier_;
  std::optional<WallTime> last_expiry_;
};

}  // namespace cumulo
