#include "server/housekeeper.h"

#include <algorithm>

#include "common/service/log.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

using std::chrono::milliseconds;

// A round looks at every blob, so a large store has fewer rounds.
constexpr int kRestToWork = 50;
constexpr milliseconds kLongestUsualRest = std::chrono::seconds(30);

}  // namespace

Housekeeper::Housekeeper(DataFolder& data, JobQueue& queue, Retention retention)
    : data_(data),
      queue_(queue),
      retention_(retention),
      expiry_([this](const std::stop_token& stop) { ExpireLeases(stop); }),
      tidying_([this](const std::stop_token& stop) { KeepTidy(stop); }) {}

void Housekeeper::ExpireLeases(const std::stop_token& stop) {
  do {
    const absl::Status status = queue_.ExpireLeases();
    if (!status.ok()) Log(LogLevel::kError, "cannot check the leases: ", status.message());
  } while (Sleep(queue_.expiry_interval(), stop));
}

// It rests first, so that workers can name what they uploaded before the server was restarted.
void Housekeeper::KeepTidy(const std::stop_token& stop) {
  const milliseconds usual_rest = std::min<milliseconds>(retention_.blob_grace, kLongestUsualRest);
  for (milliseconds rest = usual_rest; Sleep(rest, stop);) {
    const auto start = std::chrono::steady_clock::now();
    // Blobs go first: that needs no room on the disk, and may make some.
    const absl::StatusOr<int64_t> freed = data_.CollectBlobs(retention_.blob_grace, stop);
    const auto work = std::chrono::ceil<milliseconds>(std::chrono::steady_clock::now() - start);
    rest = std::max(usual_rest, kRestToWork * work);
    if (freed.value_or(0) > 0) Log(LogLevel::kInfo, "event=collected bytes=", *freed);
    absl::Status status = freed.status();
    status.Update(DeleteOldJobs(stop));
    if (!status.ok() && !stop.stop_requested()) {
      Log(LogLevel::kError, "cannot tidy the data folder: ", status.message());
    }
  }
}

absl::Status Housekeeper::DeleteOldJobs(const std::stop_token& stop) {
  while (retention_.jobs.count() > 0 && !stop.stop_requested()) {
    CUMULO_ASSIGN_OR_RETURN(const auto ids, queue_.DeleteOlderThan(retention_.jobs));
    if (ids.empty()) break;
    for (const std::string& id : ids) Log(LogLevel::kInfo, "job=", id, " event=expired");
  }
  return absl::OkStatus();
}

}  // namespace cumulo
