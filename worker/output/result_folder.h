#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace cumulo {

// Writes a file, from pieces of any size, so that no reader ever sees a part of it.
absl::Status WriteWhole(const std::filesystem::path& path,
                        const std::vector<std::string_view>& pieces);

// A job's result files, and which of them are new. Names are relative to the folder.
class ResultFolder {
 public:
  explicit ResultFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  absl::Status Write(const std::string& name, std::string_view contents);

  // Starts to write a file on another thread, once the files before it hold little memory. `then`
  // runs on this thread, in a later call, when the file is whole. After a failure no more is
  // started, and each later call reports it.
  absl::Status WriteLater(const std::string& name, size_t held_bytes,
                          std::function<absl::Status(const std::filesystem::path&)> write,
                          std::function<absl::Status()> then = {});
  // Waits for the files under way.
  absl::Status Wait();

  // Each name once, in the order of their last writing.
  std::vector<std::string> TakeFinished();

 private:
  struct Pending {
    std::string name;
    size_t held_bytes;
    std::future<absl::Status> written;
    std::function<absl::Status()> then;
  };

  void MarkFinished(const std::string& name);
  bool IsCrowded() const;
  void CollectWritten();
  void CollectOldest();

  std::filesystem::path path_;
  std::vector<std::string> finished_;
  std::deque<Pending> pending_;
  absl::Status status_;
};

}  // namespace cumulo
