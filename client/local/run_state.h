#pragma once

#include <filesystem>
#include <optional>
#include <utility>

#include "common/service/files.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// What lets a private run go on after it was stopped or killed: its server's data, in a folder
// among the results that no other user can open. One run at a time has it.
class RunState {
 public:
  // For a new run. An interrupted one that is in the way is moved to a folder of its own.
  static absl::StatusOr<RunState> Create(const std::filesystem::path& results);
  // For --resume.
  static absl::StatusOr<RunState> Open(const std::filesystem::path& results);

  const std::filesystem::path& path() const { return path_; }

  // Also removes the folders that Create made around it, if they are empty.
  void Remove() const;

 private:
  RunState(std::filesystem::path path, Descriptor lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  std::filesystem::path path_;
  Descriptor lock_;
  int new_parents_ = 0;
};

// A CaseError unless a run of `before` can go on as `now`: only its end may differ, and be later.
absl::Status CheckResumable(const v1::Case& before, const v1::Case& now);

}  // namespace cumulo
