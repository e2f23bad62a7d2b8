#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <stop_token>

#include "common/service/files.h"
#include "common/status.h"
#include "server/store/blob_store.h"
#include "server/store/job_store.h"

namespace cumulo {

// All that a server keeps. No other server can open the folder while this lives.
struct DataFolder {
  // Creates what is missing. Unless `durable`, the data may not survive a loss of power.
  // Blobs leave `reserve_bytes` of the disk to the jobs.
  static absl::StatusOr<DataFolder> Open(const std::filesystem::path& path, bool durable = true,
                                         int64_t reserve_bytes = 0);

  // Removes the blobs that no job uses and that nobody has claimed for `grace`. Returns the bytes
  // freed.
  absl::StatusOr<int64_t> CollectBlobs(std::chrono::seconds grace,
                                       const std::stop_token& stop = {});

  Descriptor lock;
  BlobStore blobs;
  JobStore jobs;
};

}  // namespace cumulo
