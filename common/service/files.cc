#include "common/service/files.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>

namespace cumulo {

absl::Status FileError(const std::string& verb, const std::filesystem::path& path) {
  // A limit on file sizes is a full disk too.
  const int number = errno == EFBIG ? ENOSPC : errno;
  return absl::ErrnoToStatus(number, absl::StrCat("cannot ", verb, " ", path.string()));
}

absl::StatusOr<Descriptor> Descriptor::Open(const std::filesystem::path& path, int flags) {
  const int number = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (number < 0) return FileError((flags & O_CREAT) != 0 ? "create" : "open", path);
  return Descriptor(number);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

absl::Status MakeFolder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return absl::ErrnoToStatus(error.value(), "cannot create the folder " + path.string());
}

absl::Status Sync(const std::filesystem::path& path) {
  CUMULO_ASSIGN_OR_RETURN(const Descriptor file, Descriptor::Open(path, O_RDONLY));
  return fsync(file.number()) == 0 ? absl::OkStatus() : FileError("write", path);
}

absl::Status ReadInChunks(const std::filesystem::path& path, ChunkSink sink) {
  CUMULO_ASSIGN_OR_RETURN(const Descriptor file, Descriptor::Open(path, O_RDONLY));
  return ReadInChunks(file, path, sink);
}

absl::Status ReadInChunks(const Descriptor& file, const std::filesystem::path& path,
                          ChunkSink sink) {
  constexpr size_t kChunkBytes = 1 << 20;
  const auto buffer = std::make_unique_for_overwrite<char[]>(kChunkBytes);
  for (off_t offset = 0;;) {
    const ssize_t count = pread(file.number(), buffer.get(), kChunkBytes, offset);
    if (count < 0) return FileError("read", path);
    if (count == 0) return absl::OkStatus();
    CUMULO_RETURN_IF_ERROR(sink(std::string_view(buffer.get(), count)));
    offset += count;
  }
}

absl::StatusOr<PendingFile> PendingFile::Create(const std::filesystem::path& folder) {
  std::filesystem::path path = folder / (".partial-" + RandomName(16));
  CUMULO_ASSIGN_OR_RETURN(Descriptor file, Descriptor::Open(path, O_WRONLY | O_CREAT | O_EXCL));
  return PendingFile(std::move(file), std::move(path));
}

PendingFile::~PendingFile() {
  if (!path_.empty()) unlink(path_.c_str());
}

absl::Status PendingFile::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file_.number(), bytes.data(), bytes.size());
    if (count < 0) return FileError("write in", path_.parent_path());
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status PendingFile::RenameTo(const std::filesystem::path& target) {
  if (rename(path_.c_str(), target.c_str()) != 0) return FileError("write", target);
  path_.clear();
  return absl::OkStatus();
}

absl::StatusOr<ScratchFolder> ScratchFolder::Create(const std::filesystem::path& parent) {
  std::error_code error;
  const std::filesystem::path base =
      parent.empty() ? std::filesystem::temp_directory_path(error) : parent;
  CUMULO_RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), "cannot use $TMPDIR"));
  std::string pattern = base / "cumulo-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) return FileError("create a folder in", base);
  return ScratchFolder(pattern);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

std::string RandomName(int length) {
  std::random_device random;
  std::string name(length, '0');
  for (char& digit : name) digit = "0123456789abcdef"[random() % 16];
  return name;
}

}  // namespace cumulo
