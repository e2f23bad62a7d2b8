#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "common/service/digest.h"
#include "common/status.h"

namespace grpc {
class Channel;
}

namespace cumulo {

// Moves files to and from a server, in constant memory. Safe to use from several threads. A stop
// request ends a transfer as Cancelled.
class BlobClient {
 public:
  explicit BlobClient(std::shared_ptr<grpc::Channel> channel) : channel_(std::move(channel)) {}

  // Sends a file, unless the server has its bytes already. Another file may be renamed over it
  // meanwhile.
  absl::StatusOr<Blob> Upload(const std::filesystem::path& file,
                              const std::stop_token& stop = {}) const;

  // Creates or replaces `file`, and its folders, once all the bytes have come and match the digest.
  absl::Status Download(const std::string& digest, const std::filesystem::path& file,
                        const std::stop_token& stop = {}) const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace cumulo
