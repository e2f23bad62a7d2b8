#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "cumulo/v1/job_service.pb.h"
#include "server/queue/wall_time.h"

namespace cumulo {

using Workers = std::vector<v1::WorkerStatus>;

// The workers that are connected now. Safe to use from several threads.
class Fleet {
 public:
  // A worker that is silent for `patience` is gone.
  explicit Fleet(std::chrono::milliseconds patience) : patience_(patience) {}

  // `job_id` is empty for an idle worker.
  void See(const v1::Worker& worker, const std::string& job_id, WallTime now);
  void Leave(const std::string& worker_id);

  // By id.
  Workers Connected(WallTime now);

 private:
  struct Member {
    v1::Worker worker;
    std::string job_id;
    WallTime seen;
  };

  const std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::map<std::string, Member> members_;
};

}  // namespace cumulo
