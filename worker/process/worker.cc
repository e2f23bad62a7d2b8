#include "worker/process/worker.h"

#include <unistd.h>

#include <array>
#include <climits>
#include <utility>

#include "common/service/files.h"
#include "common/service/log.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

// The host and the process tell an operator where to look; the rest keeps containers apart.
std::string NewWorkerId() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  return absl::StrCat(host.data(), "-", getpid(), "-", RandomName(8));
}

}  // namespace

void RunWorker(std::shared_ptr<grpc::Channel> channel, const std::string& device,
               const AttemptOptions& options, const std::stop_token& stop) {
  ServerLink server(std::move(channel));
  v1::Worker worker;
  worker.set_id(NewWorkerId());
  worker.set_device(device);
  Log(LogLevel::kInfo, "worker=", worker.id(), " ready on ", device);
  while (!stop.stop_requested()) {
    const absl::StatusOr<v1::AcquireLeaseResponse> job = server.Acquire(worker, stop);
    if (job.ok()) {
      if (job->has_lease()) RunAttempt(server, *job, options, stop);
    } else if (!stop.stop_requested()) {
      Log(LogLevel::kError, "cannot get a job: ", job.status().message());
      Sleep(std::chrono::seconds(5), stop);
    }
  }
}

}  // namespace cumulo
