#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "common/service/digest.h"
#include "common/service/files.h"
#include "common/status.h"

namespace cumulo {

// Files under their digests, in a folder. A blob is whole or absent. Whoever writes or finds a blob
// claims it, and a claim holds off its removal for a while. Safe to use from several threads.
class BlobStore {
 public:
  // Passes a blob's bytes to a sink, and returns the digest that they must have, or "" for any.
  using Source = absl::FunctionRef<absl::StatusOr<std::string>(ChunkSink)>;

  // Removes the uploads that an earlier server left unfinished. Unless `durable`, a blob may not
  // survive a loss of power. Writes leave `reserve_bytes` of the disk free.
  static absl::StatusOr<BlobStore> Open(const std::filesystem::path& folder, bool durable,
                                        int64_t reserve_bytes = 0);

  // A blob's length, or nothing if it is absent.
  absl::StatusOr<std::optional<int64_t>> Find(const std::string& digest) const;
  // Whether a blob is there and, read in full, matches its digest.
  absl::StatusOr<bool> IsSound(const std::string& digest) const;
  // NotFound if it is absent. A damaged blob is DataLoss at its end, and is set aside.
  absl::Status Read(const std::string& digest, ChunkSink sink) const;
  // DataLoss if the bytes have the wrong digest, and ResourceExhausted if the disk is full.
  absl::StatusOr<Blob> Write(Source source) const;

  absl::Status ForEach(absl::FunctionRef<absl::Status(const std::string& digest)> visit) const;
  // Returns the bytes freed.
  int64_t RemoveIfUnclaimedSince(const std::string& digest,
                                 std::filesystem::file_time_type time) const;

  // What the disk has left beyond the reserve.
  int64_t FreeBytes() const;

 private:
  BlobStore(std::filesystem::path folder, bool durable, int64_t reserve_bytes)
      : folder_(std::move(folder)), durable_(durable), reserve_bytes_(reserve_bytes) {}

  std::filesystem::path incoming() const { return folder_ / "incoming"; }
  std::filesystem::path damaged() const { return folder_ / "damaged"; }
  void SetAside(const std::string& digest, const Descriptor& file) const;

  std::filesystem::path folder_;
  bool durable_;
  int64_t reserve_bytes_;
  // Orders claims and removals. A claim's time is the file's time of modification.
  std::unique_ptr<std::mutex> claims_ = std::make_unique<std::mutex>();
};

}  // namespace cumulo
