#include "worker/output/result_folder.h"

#include <chrono>
#include <utility>

#include "common/service/files.h"

namespace cumulo {
namespace {

constexpr size_t kMostPendingFiles = 8;
constexpr size_t kMostPendingBytes = 1 << 30;

}  // namespace

absl::Status WriteWhole(const std::filesystem::path& path,
                        const std::vector<std::string_view>& pieces) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path.parent_path()));
  for (const std::string_view piece : pieces) CUMULO_RETURN_IF_ERROR(file.Append(piece));
  return file.RenameTo(path);
}

absl::Status ResultFolder::Write(const std::string& name, std::string_view contents) {
  CUMULO_RETURN_IF_ERROR(WriteWhole(path_ / name, {contents}));
  MarkFinished(name);
  return absl::OkStatus();
}

absl::Status ResultFolder::WriteLater(
    const std::string& name, size_t held_bytes,
    std::function<absl::Status(const std::filesystem::path&)> write,
    std::function<absl::Status()> then) {
  CollectWritten();
  const auto is_under_way = [&] { return std::ranges::contains(pending_, name, &Pending::name); };
  while (IsCrowded() || is_under_way()) CollectOldest();
  CUMULO_RETURN_IF_ERROR(status_);
  // What `write` holds is freed as soon as the file is written.
  auto task = [write = std::move(write), path = path_ / name]() mutable {
    return std::exchange(write, nullptr)(path);
  };
  pending_.push_back(
      {name, held_bytes, std::async(std::launch::async, std::move(task)), std::move(then)});
  return absl::OkStatus();
}

absl::Status ResultFolder::Wait() {
  while (!pending_.empty()) CollectOldest();
  return status_;
}

std::vector<std::string> ResultFolder::TakeFinished() {
  CollectWritten();
  return std::exchange(finished_, {});
}

bool ResultFolder::IsCrowded() const {
  size_t bytes = 0;
  for (const Pending& file : pending_) bytes += file.held_bytes;
  return pending_.size() >= kMostPendingFiles || bytes > kMostPendingBytes;
}

void ResultFolder::CollectWritten() {
  while (!pending_.empty() &&
         pending_.front().written.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    CollectOldest();
  }
}

void ResultFolder::CollectOldest() {
  Pending file = std::move(pending_.front());
  pending_.pop_front();
  status_.Update(file.written.get());
  if (!status_.ok()) return;
  MarkFinished(file.name);
  if (file.then) status_ = file.then();
}

void ResultFolder::MarkFinished(const std::string& name) {
  std::erase(finished_, name);
  finished_.push_back(name);
}

}  // namespace cumulo
