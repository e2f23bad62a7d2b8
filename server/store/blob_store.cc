#include "server/store/blob_store.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "common/service/log.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

absl::Status Damaged(const std::string& digest) {
  return absl::DataLossError(
      absl::StrCat("the server's copy is damaged: it does not match its digest ", digest));
}

}  // namespace

absl::StatusOr<BlobStore> BlobStore::Open(const fs::path& folder, bool durable,
                                          int64_t reserve_bytes) {
  BlobStore store(folder, durable, reserve_bytes);
  std::error_code ignored;
  fs::remove_all(store.incoming(), ignored);
  CUMULO_RETURN_IF_ERROR(MakeFolder(store.incoming()));
  CUMULO_RETURN_IF_ERROR(MakeFolder(store.damaged()));
  return store;
}

absl::StatusOr<std::optional<int64_t>> BlobStore::Find(const std::string& digest) const {
  CUMULO_RETURN_IF_ERROR(CheckDigest(digest));
  const fs::path path = folder_ / digest;
  const std::lock_guard lock(*claims_);
  struct stat file{};
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 && stat(path.c_str(), &file) == 0) {
    return file.st_size;
  }
  if (errno == ENOENT) return std::nullopt;
  return FileError("read", path);
}

absl::StatusOr<bool> BlobStore::IsSound(const std::string& digest) const {
  absl::Status status = Read(digest, [](std::string_view) { return absl::OkStatus(); });
  if (status.ok() || absl::IsNotFound(status) || absl::IsDataLoss(status)) return status.ok();
  return status;
}

absl::Status BlobStore::Read(const std::string& digest, ChunkSink sink) const {
  CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, Find(digest));
  if (std::error_code ignored; !size) {
    if (fs::exists(damaged() / digest, ignored)) return Damaged(digest);
    return absl::NotFoundError(absl::StrCat("there is no blob ", digest));
  }
  CUMULO_ASSIGN_OR_RETURN(const Descriptor file, Descriptor::Open(folder_ / digest, O_RDONLY));
  Digester digester;
  CUMULO_RETURN_IF_ERROR(ReadInChunks(file, folder_ / digest, [&](std::string_view chunk) {
    return digester.AddDuring(chunk, [&] { return sink(chunk); });
  }));
  if (digester.Finish().digest == digest) return absl::OkStatus();
  SetAside(digest, file);
  return Damaged(digest);
}

void BlobStore::SetAside(const std::string& digest, const Descriptor& file) const {
  const fs::path path = folder_ / digest;
  Log(LogLevel::kError, "blob=", digest, " event=damaged");
  const std::lock_guard lock(*claims_);
  struct stat opened{};
  struct stat named{};
  // An upload may have replaced it meanwhile.
  if (fstat(file.number(), &opened) != 0 || stat(path.c_str(), &named) != 0 ||
      opened.st_ino != named.st_ino) {
    return;
  }
  std::error_code ignored;
  fs::rename(path, damaged() / digest, ignored);
}

absl::StatusOr<Blob> BlobStore::Write(Source source) const {
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(incoming()));
  Digester digester;
  const auto store = [&](std::string_view chunk) {
    if (std::ssize(chunk) > FreeBytes()) {
      return absl::ResourceExhaustedError(
          "the server's disk is full; delete jobs that you no longer need, or ask for less output");
    }
    return digester.AddDuring(chunk, [&] { return file.Append(chunk); });
  };
  CUMULO_ASSIGN_OR_RETURN(const std::string expected, source(store));
  Blob blob = digester.Finish();
  if (!expected.empty() && expected != blob.digest) {
    return absl::DataLossError(absl::StrCat("the upload has the digest ", blob.digest, ", not ",
                                            expected, "; did the file change meanwhile?"));
  }
  if (durable_) CUMULO_RETURN_IF_ERROR(Sync(file.path()));
  {
    const std::lock_guard lock(*claims_);
    std::error_code ignored;
    fs::last_write_time(file.path(), fs::file_time_type::clock::now(), ignored);
    CUMULO_RETURN_IF_ERROR(file.RenameTo(folder_ / blob.digest));
    fs::remove(damaged() / blob.digest, ignored);
  }
  if (durable_) CUMULO_RETURN_IF_ERROR(Sync(folder_));
  return blob;
}

absl::Status BlobStore::ForEach(absl::FunctionRef<absl::Status(const std::string&)> visit) const {
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (CheckDigest(name).ok()) CUMULO_RETURN_IF_ERROR(visit(name));
  }
  return absl::ErrnoToStatus(error.value(), "cannot list " + folder_.string());
}

int64_t BlobStore::RemoveIfUnclaimedSince(const std::string& digest,
                                          fs::file_time_type time) const {
  const fs::path path = folder_ / digest;
  // Freeing a large file takes long, and waits until this closes, after the lock is released.
  const absl::StatusOr<Descriptor> held = Descriptor::Open(path, O_RDONLY);
  const std::lock_guard lock(*claims_);
  std::error_code error;
  if (fs::last_write_time(path, error) >= time || error) return 0;
  const auto size = static_cast<int64_t>(fs::file_size(path, error));
  return fs::remove(path, error) ? size : 0;
}

int64_t BlobStore::FreeBytes() const {
  std::error_code error;
  const fs::space_info space = fs::space(folder_, error);
  return error ? 0 : std::max<int64_t>(static_cast<int64_t>(space.available) - reserve_bytes_, 0);
}

}  // namespace cumulo
