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

absl::StatusOr<DataFolder> DataFolder::Open(const std::filesystem::path& path, bool durable) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(path));
  CUMULO_ASSIGN_OR_RETURN(Descriptor lock, Lock(path));
  CUMULO_ASSIGN_OR_RETURN(BlobStore blobs, BlobStore::Open(path / "blobs", durable));
  CUMULO_ASSIGN_OR_RETURN(auto database, Database::Open(path / "jobs.sqlite", durable));
  CUMULO_ASSIGN_OR_RETURN(JobStore jobs, JobStore::Open(std::move(database)));
  if (durable) CUMULO_RETURN_IF_ERROR(Sync(path));
  return DataFolder{std::move(lock), std::move(blobs), std::move(jobs)};
}

}  // namespace cumulo
