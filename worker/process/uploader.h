#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "common/status.h"
#include "worker/process/activity.h"
#include "worker/process/reporter.h"
#include "worker/process/server_link.h"
#include "worker/solver/simulation.h"

namespace cumulo {

// Uploads a job's result files and checkpoints in order, from a thread of its own, and hands them
// to the reporter. It ends at the first result file that fails, or when the job is dropped.
class Uploader {
 public:
  struct Delivery {
    Seconds end{};
    Seconds duration{};
  };

  // Each checkpoint is at `checkpoint_file` until it is uploaded.
  Uploader(ServerLink& server, Reporter& reporter, std::filesystem::path folder,
           std::filesystem::path checkpoint_file);
  ~Uploader();

  // The names are relative to the folder. Fields are deleted once they are uploaded.
  void Add(const std::vector<std::string>& names);
  // One at a time.
  void AddCheckpoint(Checkpoint checkpoint);

  // Nothing while one is under way, and zeros before the first.
  std::optional<Delivery> last_checkpoint();
  void AwaitCheckpoint();

  // The failure so far, if any.
  absl::Status status();
  // Waits for all the files.
  absl::Status Finish();

 private:
  using Item = std::variant<std::string, Checkpoint>;

  absl::Status UploadAll();
  absl::Status Upload(const std::string& name);
  void Deliver(Checkpoint checkpoint);
  absl::Status Upload(Checkpoint checkpoint);

  ServerLink& server_;
  Reporter& reporter_;
  const std::filesystem::path folder_;
  const std::filesystem::path checkpoint_file_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Item> waiting_;
  std::optional<Delivery> last_checkpoint_ = Delivery();
  bool finishing_ = false;
  absl::Status status_;

  std::thread thread_;
};

}  // namespace cumulo
