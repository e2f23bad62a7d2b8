#pragma once

#include <filesystem>

#include "common/service/files.h"
#include "common/status.h"
#include "server/store/blob_store.h"
#include "server/store/job_store.h"

namespace cumulo {

// All that a server keeps. No other server can open the folder while this lives.
struct DataFolder {
  // Creates what is missing. Unless `durable`, the data may not survive a loss of power.
  static absl::StatusOr<DataFolder> Open(const std::filesystem::path& path, bool durable = true);

  Descriptor lock;
  BlobStore blobs;
  JobStore jobs;
};

}  // namespace cumulo
