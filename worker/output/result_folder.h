#pragma once

#include <filesystem>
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
  // Notes a file that was written in another way.
  void MarkFinished(const std::string& name);
  // Each name once, in the order of their last writing.
  std::vector<std::string> TakeFinished() { return std::exchange(finished_, {}); }

 private:
  std::filesystem::path path_;
  std::vector<std::string> finished_;
};

}  // namespace cumulo
