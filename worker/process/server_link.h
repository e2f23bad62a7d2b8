#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

#include "common/service/blob_client.h"
#include "common/status.h"
#include "cumulo/v1/lease_service.pb.h"

namespace cumulo {

// A worker's calls to its server. Those with a stop token are repeated for as long as the server is
// out of reach, and are Cancelled by a stop request. Safe to use from several threads.
class ServerLink {
 public:
  explicit ServerLink(std::shared_ptr<grpc::Channel> channel);

  absl::StatusOr<v1::AcquireLeaseResponse> Acquire(const v1::Worker& worker,
                                                   const std::stop_token& stop);
  absl::StatusOr<v1::ReportResponse> Report(const v1::ReportRequest& report,
                                            const std::stop_token& stop);
  absl::StatusOr<v1::ReportResponse> ReportOnce(const v1::ReportRequest& report,
                                                std::chrono::milliseconds timeout,
                                                const std::stop_token& stop = {});
  absl::StatusOr<Blob> Upload(const std::filesystem::path& file, const std::stop_token& stop);
  absl::Status Download(const std::string& digest, const std::filesystem::path& file,
                        const std::stop_token& stop);

  // Whether the last call reached the server.
  bool in_reach() const { return in_reach_; }

 private:
  absl::Status Retry(const std::stop_token& stop, absl::FunctionRef<absl::Status()> call);

  std::shared_ptr<grpc::Channel> channel_;
  BlobClient blobs_;
  std::atomic<bool> in_reach_ = true;
};

}  // namespace cumulo
