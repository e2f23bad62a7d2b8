#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/lease_service.pb.h"
#include "worker/process/server_link.h"

namespace cumulo {

// Sends a job's news and heartbeats from a thread of its own. Only Finish and GiveBack wait for the
// network. Safe to use from several threads.
class Reporter {
 public:
  Reporter(ServerLink& server, v1::Lease lease, std::chrono::milliseconds heartbeat);
  ~Reporter();

  void AddSamples(std::vector<v1::Sample> samples);
  void SetProgress(v1::Progress progress);
  void SetSummary(v1::Summary summary);
  void AddFile(v1::ResultFile file);

  // Sends the rest and the outcome, and waits until the server has them or the job is dropped.
  void Finish(const absl::Status& outcome);
  // Drops the job, and tries briefly to tell the server that another worker should run it.
  void GiveBack();

  // Requested once the job is no longer this worker's, so that all work on it should end.
  std::stop_token dropped() const { return dropped_.get_token(); }

 private:
  void SendReports();
  v1::ReportRequest AwaitReport();
  v1::ReportRequest Numbered(v1::ReportRequest report);
  void HandleRefusal(const absl::Status& refusal);

  ServerLink& server_;
  const v1::Lease lease_;
  const std::chrono::milliseconds heartbeat_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<int64_t> last_number_ = 0;
  std::stop_source dropped_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  v1::ReportRequest news_;
  std::deque<v1::Sample> samples_;
  bool had_samples_ = false;
  bool urgent_ = false;
  std::optional<absl::Status> outcome_;

  std::thread thread_;
};

}  // namespace cumulo
