#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/lease_service.pb.h"
#include "worker/process/activity.h"
#include "worker/process/server_link.h"

namespace cumulo {

// Sends a job's news, in order, and its heartbeats from a thread of its own. Only Finish and
// GiveBack wait for the network. Safe to use from several threads.
class Reporter {
 public:
  // `leave` is the request for the whole worker to stop.
  Reporter(ServerLink& server, v1::Lease lease, Seconds heartbeat, std::stop_token leave);
  ~Reporter();

  void SetOrigin(v1::Checkpoint origin);
  void AddSamples(std::vector<v1::Sample> samples);
  void SetProgress(v1::Progress progress);
  void SetSummary(v1::Summary summary);
  void AddWarning(v1::Warning warning);
  void AddFile(v1::ResultFile file);
  void AddCheckpoint(v1::Checkpoint checkpoint);

  // Sends the rest and the outcome, and waits until the server has them or the job is dropped.
  void Finish(const v1::ReportRequest& outcome);
  // Drops the job, and tries briefly to tell the server.
  void GiveBack();

  const std::string& job_id() const { return lease_.job_id(); }
  // What the server last said.
  v1::ReportResponse::Stop stop() const { return stop_; }
  // Whether the solver should take no more steps, for any reason.
  bool should_stop() const;
  // Requested once the job is no longer this worker's, so that all work on it should end.
  std::stop_token dropped() const { return dropped_.get_token(); }

 private:
  // These two need the lock.
  v1::ReportRequest& OpenReport();
  void Hurry();

  void SendReports();
  v1::ReportRequest AwaitReport();
  v1::ReportRequest Numbered(v1::ReportRequest report);
  void HandleRefusal(const absl::Status& refusal);

  ServerLink& server_;
  const v1::Lease lease_;
  const Seconds heartbeat_;
  const std::stop_token leave_;
  const Seconds start_ = Now();
  std::atomic<int64_t> last_number_ = 0;
  std::atomic<v1::ReportResponse::Stop> stop_ = v1::ReportResponse::STOP_UNSPECIFIED;
  std::stop_source dropped_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<v1::ReportRequest> waiting_;
  // In the last that waits.
  size_t sample_bytes_ = 0;
  Seconds news_due_{};
  bool had_samples_ = false;
  bool urgent_ = false;

  std::thread thread_;
};

}  // namespace cumulo
