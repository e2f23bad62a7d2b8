#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "common/status.h"

namespace cumulo {

// The error in `errno`, as "cannot VERB PATH: REASON".
absl::Status FileError(const std::string& verb, const std::filesystem::path& path);

// Owns a file descriptor.
class Descriptor {
 public:
  // As open(2). Child processes do not inherit it.
  static absl::StatusOr<Descriptor> Open(const std::filesystem::path& path, int flags);

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int number() const { return number_; }

 private:
  explicit Descriptor(int number) : number_(number) {}

  int number_;
};

// Creates a folder and its parents, unless it exists.
absl::Status MakeFolder(const std::filesystem::path& path);

// Waits until a file's bytes, or a folder's names, are on the disk.
absl::Status Sync(const std::filesystem::path& path);

using ChunkSink = absl::FunctionRef<absl::Status(std::string_view)>;

// Passes a file to `sink` in pieces of a size that suits one gRPC message, until `sink` fails.
absl::Status ReadInChunks(const std::filesystem::path& path, ChunkSink sink);
absl::Status ReadInChunks(const Descriptor& file, const std::filesystem::path& path,
                          ChunkSink sink);

// A file under a temporary name. It is removed unless it gets its real one.
class PendingFile {
 public:
  static absl::StatusOr<PendingFile> Create(const std::filesystem::path& folder);

  PendingFile(PendingFile&& other) noexcept
      : file_(std::move(other.file_)), path_(std::exchange(other.path_, {})) {}
  ~PendingFile();

  const std::filesystem::path& path() const { return path_; }
  absl::Status Append(std::string_view bytes);
  // Replaces `target`, on the same file system, in one step.
  absl::Status RenameTo(const std::filesystem::path& target);

 private:
  PendingFile(Descriptor file, std::filesystem::path path)
      : file_(std::move(file)), path_(std::move(path)) {}

  Descriptor file_;
  std::filesystem::path path_;
};

// A fresh folder that only this user can open. It is removed with all its contents.
class ScratchFolder {
 public:
  // An empty `parent` means the system's temporary folder.
  static absl::StatusOr<ScratchFolder> Create(const std::filesystem::path& parent = {});

  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

// Random lower-case hex digits.
std::string RandomName(int length);

}  // namespace cumulo
