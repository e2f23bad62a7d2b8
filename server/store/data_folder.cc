#include "server/store/data_folder.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

namespace cumulo {
namespace {

absl::StatusOr<Descriptor> Lock(const std::filesystem::path& folder) {
  CUMULO_ASSIGN_OR_RETURN(Descriptor lock, Descriptor::Open(folder / "lock", O_RDWR | O_CREAT));
  if (flock(lock.number(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) return FileError("lock", folder);
  return absl::FailedPreconditionError(absl::StrCat("another server is using ", folder.string(),
                                                    "; stop it, or choose another --data folder"));
}

}  // namespace

absl::StatusOr<DataFolder> DataFolder::Open(const std::filesystem::path& path, bool durable,
                                            int64_t reserve_bytes) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(path));
  CUMULO_ASSIGN_OR_RETURN(Descriptor lock, Lock(path));
  CUMULO_ASSIGN_OR_RETURN(BlobStore blobs, BlobStore::Open(path / "blobs", durable, reserve_bytes));
  CUMULO_ASSIGN_OR_RETURN(JobStore jobs, JobStore::Open(path / "jobs.sqlite", durable));
  if (durable) CUMULO_RETURN_IF_ERROR(Sync(path));
  return DataFolder{std::move(lock), std::move(blobs), std::move(jobs)};
}

// A job comes to use a blob only after a claim, or from another job that still uses it. So a blob
// that is unused, and after that found unclaimed, is wanted by nobody.
absl::StatusOr<int64_t> DataFolder::CollectBlobs(std::chrono::seconds grace,
                                                 const std::stop_token& stop) {
  const auto before = std::filesystem::file_time_type::clock::now() - grace;
  int64_t freed = 0;
  CUMULO_RETURN_IF_ERROR(blobs.ForEach([&](const std::string& digest) -> absl::Status {
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    CUMULO_ASSIGN_OR_RETURN(const bool used, jobs.Read<bool>([&](JobTables& tables) {
      return tables.UsesBlob(digest);
    }));
    if (!used) freed += blobs.RemoveIfUnclaimedSince(digest, before);
    return absl::OkStatus();
  }));
  return freed;
}

}  // namespace cumulo
