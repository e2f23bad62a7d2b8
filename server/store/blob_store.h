#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "common/service/digest.h"
#include "common/service/files.h"
#include "common/status.h"

namespace cumulo {

// Files under their digests, in a folder. A blob is whole or absent. Safe to use from several
// threads.
class BlobStore {
 public:
  // Passes a blob's bytes to a sink, and returns the digest that they must have, or "" for any.
  using Source = absl::FunctionRef<absl::StatusOr<std::string>(ChunkSink)>;

  // Removes the uploads that an earlier server left unfinished. Unless `durable`, a blob may not
  // survive a loss of power.
  static absl::StatusOr<BlobStore> Open(const std::filesystem::path& folder, bool durable);

  // A blob's length, or nothing if it is absent.
  absl::StatusOr<std::optional<int64_t>> Find(const std::string& digest) const;
  // NotFound if it is absent.
  absl::Status Read(const std::string& digest, ChunkSink sink) const;
  // DataLoss if the bytes have the wrong digest.
  absl::StatusOr<Blob> Write(Source source) const;

 private:
  BlobStore(std::filesystem::path folder, bool durable)
      : folder_(std::move(folder)), durable_(durable) {}

  std::filesystem::path incoming() const { return folder_ / "incoming"; }

  std::filesystem::path folder_;
  bool durable_;
};

}  // namespace cumulo
