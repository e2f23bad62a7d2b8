#include "worker/process/uploader.h"

#include <system_error>
#include <utility>

#include "common/service/result_name.h"
#include "worker/process/failure.h"

namespace cumulo {
namespace {

// Fields are nearly all of a job's bytes, and nothing reads them back.
bool IsField(const std::filesystem::path& file) { return file.extension() == ".vti"; }

}  // namespace

Uploader::Uploader(ServerLink& server, Reporter& reporter, std::filesystem::path folder,
                   std::filesystem::path checkpoint_file)
    : server_(server),
      reporter_(reporter),
      folder_(std::move(folder)),
      checkpoint_file_(std::move(checkpoint_file)),
      thread_([this] {
        absl::Status status = UploadAll();
        const std::lock_guard lock(mutex_);
        status_ = std::move(status);
        wake_.notify_all();
      }) {}

Uploader::~Uploader() {
  if (thread_.joinable()) Finish().IgnoreError();
}

void Uploader::Add(const std::vector<std::string>& names) {
  if (names.empty()) return;
  const std::lock_guard lock(mutex_);
  for (const std::string& name : names) {
    // A file that was replaced while it waited now refers to later ones, and must follow them.
    std::erase_if(waiting_, [&](const Item& item) {
      const auto* other = std::get_if<std::string>(&item);
      return other != nullptr && *other == name;
    });
    waiting_.emplace_back(name);
  }
  wake_.notify_all();
}

void Uploader::AddCheckpoint(Checkpoint checkpoint) {
  const std::lock_guard lock(mutex_);
  last_checkpoint_.reset();
  waiting_.emplace_back(std::move(checkpoint));
  wake_.notify_all();
}

std::optional<Uploader::Delivery> Uploader::last_checkpoint() {
  const std::lock_guard lock(mutex_);
  return last_checkpoint_;
}

void Uploader::AwaitCheckpoint() {
  std::unique_lock lock(mutex_);
  wake_.wait(lock, reporter_.dropped(), [this] { return last_checkpoint_ || !status_.ok(); });
}

absl::Status Uploader::status() {
  const std::lock_guard lock(mutex_);
  return status_;
}

absl::Status Uploader::Finish() {
  {
    const std::lock_guard lock(mutex_);
    finishing_ = true;
  }
  wake_.notify_all();
  thread_.join();
  return status();
}

absl::Status Uploader::UploadAll() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, reporter_.dropped(), [this] { return finishing_ || !waiting_.empty(); });
    if (waiting_.empty() || reporter_.dropped().stop_requested()) return absl::OkStatus();
    Item item = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    if (const auto* name = std::get_if<std::string>(&item)) {
      CUMULO_RETURN_IF_ERROR(MachineFault("cannot store " + *name, Upload(*name)));
    } else {
      Deliver(std::get<Checkpoint>(std::move(item)));
    }
  }
}

absl::Status Uploader::Upload(const std::string& name) {
  CUMULO_RETURN_IF_ERROR(CheckResultName(name));
  const std::filesystem::path path = folder_ / name;
  CUMULO_ASSIGN_OR_RETURN(const Blob blob, server_.Upload(path, reporter_.dropped()));
  v1::ResultFile file;
  file.set_name(name);
  file.set_digest(blob.digest);
  file.set_size(blob.size);
  reporter_.AddFile(std::move(file));
  std::error_code ignored;
  if (IsField(path)) std::filesystem::remove(path, ignored);
  return absl::OkStatus();
}

void Uploader::Deliver(Checkpoint checkpoint) {
  const Seconds start = Now();
  const absl::Status status = Guard([&] { return Upload(std::move(checkpoint)); });
  if (!status.ok()) reporter_.AddWarning(NoCheckpoint(status));
  std::error_code ignored;
  std::filesystem::remove(checkpoint_file_, ignored);
  const std::lock_guard lock(mutex_);
  last_checkpoint_ = {Now(), Now() - start};
  wake_.notify_all();
}

absl::Status Uploader::Upload(Checkpoint checkpoint) {
  // The copy of the state goes as soon as it is on the disk.
  CUMULO_RETURN_IF_ERROR(std::exchange(checkpoint.write, nullptr)(checkpoint_file_));
  CUMULO_ASSIGN_OR_RETURN(const Blob blob, server_.Upload(checkpoint_file_, reporter_.dropped()));
  v1::Checkpoint stored;
  stored.set_step(checkpoint.step);
  stored.set_digest(blob.digest);
  stored.set_size(blob.size);
  reporter_.AddCheckpoint(std::move(stored));
  return absl::OkStatus();
}

}  // namespace cumulo
