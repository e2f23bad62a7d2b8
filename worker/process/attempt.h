#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "cumulo/v1/lease_service.pb.h"
#include "worker/process/activity.h"
#include "worker/process/options.h"
#include "worker/process/reporter.h"
#include "worker/process/server_link.h"
#include "worker/process/uploader.h"

namespace cumulo {

// The solver's side of a leased job, in a folder of its own.
class Attempt {
 public:
  Attempt(ServerLink& server, Reporter& reporter, Activity& activity, const WorkerOptions& options,
          const v1::AcquireLeaseResponse& lease, const std::filesystem::path& folder);

  // Runs the job until it ends, is to be stopped or is dropped, and hands all but the outcome to
  // the reporter. Returns whether the job has reached its end.
  absl::StatusOr<bool> Run();

 private:
  absl::Status DownloadInputs();
  absl::Status Check();
  absl::Status SetUp();
  absl::Status Resume(const v1::Checkpoint& checkpoint);
  absl::Status Solve();
  absl::Status Advance();
  absl::Status SaveIfDue();
  absl::Status SaveAtEnd();
  absl::StatusOr<std::optional<Checkpoint>> TakeCheckpoint();
  absl::Status PublishResults();

  ServerLink& server_;
  Reporter& reporter_;
  Activity& activity_;
  const WorkerOptions& options_;
  const v1::AcquireLeaseResponse& lease_;
  const std::filesystem::path inputs_;
  Job job_;
  Uploader uploader_;
  std::unique_ptr<Simulation> simulation_;
  Seconds checkpoint_due_{};
  bool advanced_ = false;
};

}  // namespace cumulo
