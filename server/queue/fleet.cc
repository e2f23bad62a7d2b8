#include "server/queue/fleet.h"

namespace cumulo {
namespace {

// An idle worker is seen each second.
constexpr std::chrono::milliseconds kIdlePatience(5000);

}  // namespace

void Fleet::See(const v1::Worker& worker, const std::string& job_id, WallTime now) {
  const std::lock_guard lock(mutex_);
  members_[worker.id()] = {worker, job_id, now};
}

void Fleet::Leave(const std::string& worker_id) {
  const std::lock_guard lock(mutex_);
  members_.erase(worker_id);
}

Workers Fleet::Connected(WallTime now) {
  const std::lock_guard lock(mutex_);
  std::erase_if(members_, [&](const auto& entry) {
    return now - entry.second.seen >= (entry.second.job_id.empty() ? kIdlePatience : patience_);
  });
  Workers workers;
  for (const auto& [id, member] : members_) {
    v1::WorkerStatus& status = workers.emplace_back();
    *status.mutable_worker() = member.worker;
    status.set_job_id(member.job_id);
    *status.mutable_last_seen_time() = TimestampOf(member.seen);
  }
  return workers;
}

}  // namespace cumulo
