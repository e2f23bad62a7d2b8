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

Uploader::Uploader(ServerLink& server, Reporter& reporter, std::filesystem::path folder)
    : server_(server), reporter_(reporter), folder_(std::move(folder)), thread_([this] {
        absl::Status status = UploadAll();
        const std::lock_guard lock(mutex_);
        status_ = std::move(status);
      }) {}

Uploader::~Uploader() {
  if (thread_.joinable()) Finish().IgnoreError();
}

void Uploader::Add(const std::vector<std::string>& names) {
  if (names.empty()) return;
  const std::lock_guard lock(mutex_);
  for (const std::string& name : names) {
    // A file that was replaced while it waited now refers to later ones, and must follow them.
    std::erase(waiting_, name);
    waiting_.push_back(name);
  }
  wake_.notify_one();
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
  wake_.notify_one();
  thread_.join();
  return status();
}

absl::Status Uploader::UploadAll() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, reporter_.dropped(), [this] { return finishing_ || !waiting_.empty(); });
    if (waiting_.empty()) return absl::OkStatus();
    const std::string name = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    CUMULO_RETURN_IF_ERROR(MachineFault("cannot store " + name, Upload(name)));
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

}  // namespace cumulo
