#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "common/status.h"
#include "worker/process/reporter.h"
#include "worker/process/server_link.h"

namespace cumulo {

// Uploads a job's result files in order, from a thread of its own, and hands them to the reporter.
// It ends at the first failure, or when the job is dropped.
class Uploader {
 public:
  Uploader(ServerLink& server, Reporter& reporter, std::filesystem::path folder);
  ~Uploader();

  // The names are relative to the folder. Fields are deleted once they are uploaded.
  void Add(const std::vector<std::string>& names);
  // The failure so far, if any.
  absl::Status status();
  // Waits for all the files.
  absl::Status Finish();

 private:
  absl::Status UploadAll();
  absl::Status Upload(const std::string& name);

  ServerLink& server_;
  Reporter& reporter_;
  const std::filesystem::path folder_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::string> waiting_;
  bool finishing_ = false;
  absl::Status status_;

  std::thread thread_;
};

}  // namespace cumulo
