#pragma once

#include <chrono>
#include <stop_token>
#include <thread>

#include "server/queue/job_queue.h"
#include "server/store/data_folder.h"

namespace cumulo {

struct Retention {
  // How long a job is kept after its end; zero means for ever.
  std::chrono::seconds jobs{0};
  // The time that a client or worker has from an upload to the call that names it.
  std::chrono::seconds blob_grace = std::chrono::minutes(10);
};

// Expires leases, deletes old jobs and collects blobs, from threads of its own.
class Housekeeper {
 public:
  Housekeeper(DataFolder& data, JobQueue& queue, Retention retention);

 private:
  void ExpireLeases(const std::stop_token& stop);
  void KeepTidy(const std::stop_token& stop);
  absl::Status DeleteOldJobs(const std::stop_token& stop);

  DataFolder& data_;
  JobQueue& queue_;
  const Retention retention_;
  std::jthread expiry_;
  std::jthread tidying_;
};

}  // namespace cumulo
