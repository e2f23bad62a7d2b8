#include "server/store/blob_store.h"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace cumulo {

absl::StatusOr<BlobStore> BlobStore::Open(const std::filesystem::path& folder, bool durable) {
  BlobStore store(folder, durable);
  std::error_code ignored;
  std::filesystem::remove_all(store.incoming(), ignored);
  CUMULO_RETURN_IF_ERROR(MakeFolder(store.incoming()));
  return store;
}

absl::StatusOr<std::optional<int64_t>> BlobStore::Find(const std::string& digest) const {
  CUMULO_RETURN_IF_ERROR(CheckDigest(digest));
  const std::filesystem::path path = folder_ / digest;
  if (struct stat file{}; stat(path.c_str(), &file) == 0) return file.st_size;
  if (errno == ENOENT) return std::nullopt;
  return FileError("read", path);
}

absl::Status BlobStore::Read(const std::string& digest, ChunkSink sink) const {
  CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, Find(digest));
  if (!size) return absl::NotFoundError(absl::StrCat("there is no blob ", digest));
  return ReadInChunks(folder_ / digest, sink);
}

absl::StatusOr<Blob> BlobStore::Write(Source source) const {
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(incoming()));
  Digester digester;
  CUMULO_ASSIGN_OR_RETURN(const std::string expected, source([&](std::string_view chunk) {
                            digester.Add(chunk);
                            return file.Append(chunk);
                          }));
  Blob blob = digester.Finish();
  if (!expected.empty() && expected != blob.digest) {
    return absl::DataLossError(absl::StrCat("the upload has the digest ", blob.digest, ", not ",
                                            expected, "; did the file change meanwhile?"));
  }
  if (durable_) CUMULO_RETURN_IF_ERROR(Sync(file.path()));
  CUMULO_RETURN_IF_ERROR(file.RenameTo(folder_ / blob.digest));
  if (durable_) CUMULO_RETURN_IF_ERROR(Sync(folder_));
  return blob;
}

}  // namespace cumulo
