#include "worker/process/server_link.h"

#include <grpcpp/channel.h>

#include <utility>

#include "common/service/log.h"
#include "common/service/rpc_status.h"
#include "common/service/sleep.h"
#include "common/service/stoppable_context.h"
#include "cumulo/v1/lease_service.grpc.pb.h"

namespace cumulo {
namespace {

// Longer than the server holds a request for a job.
constexpr std::chrono::seconds kCallTimeout(60);
constexpr std::chrono::milliseconds kRetryPause(50);

// A server that stops cancels the calls in progress.
bool IsOutage(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

}  // namespace

ServerLink::ServerLink(std::shared_ptr<grpc::Channel> channel)
    : channel_(std::move(channel)), blobs_(channel_) {}

absl::StatusOr<v1::AcquireLeaseResponse> ServerLink::Acquire(const v1::Worker& worker,
                                                             const std::stop_token& stop) {
  v1::AcquireLeaseRequest request;
  *request.mutable_worker() = worker;
  v1::AcquireLeaseResponse response;
  CUMULO_RETURN_IF_ERROR(Retry(stop, [&] {
    StoppableContext context(stop);
    context.set_deadline(std::chrono::system_clock::now() + kCallTimeout);
    return FromRpcStatus(
        v1::LeaseService::Stub(channel_).AcquireLease(&context, request, &response));
  }));
  return response;
}

absl::StatusOr<v1::ReportResponse> ServerLink::Report(const v1::ReportRequest& report,
                                                      const std::stop_token& stop) {
  absl::StatusOr<v1::ReportResponse> response;
  CUMULO_RETURN_IF_ERROR(Retry(stop, [&] {
    response = ReportOnce(report, kCallTimeout, stop);
    return response.status();
  }));
  return response;
}

absl::StatusOr<v1::ReportResponse> ServerLink::ReportOnce(const v1::ReportRequest& report,
                                                          std::chrono::milliseconds timeout,
                                                          const std::stop_token& stop) {
  StoppableContext context(stop);
  context.set_deadline(std::chrono::system_clock::now() + timeout);
  v1::ReportResponse response;
  CUMULO_RETURN_IF_ERROR(
      FromRpcStatus(v1::LeaseService::Stub(channel_).Report(&context, report, &response)));
  return response;
}

absl::StatusOr<Blob> ServerLink::Upload(const std::filesystem::path& file,
                                        const std::stop_token& stop) {
  absl::StatusOr<Blob> blob;
  CUMULO_RETURN_IF_ERROR(Retry(stop, [&] {
    blob = blobs_.Upload(file, stop);
    return blob.status();
  }));
  return blob;
}

absl::Status ServerLink::Download(const std::string& digest, const std::filesystem::path& file,
                                  const std::stop_token& stop) {
  return Retry(stop, [&] { return blobs_.Download(digest, file, stop); });
}

absl::Status ServerLink::Retry(const std::stop_token& stop,
                               absl::FunctionRef<absl::Status()> call) {
  do {
    absl::Status status = call();
    if (!IsOutage(status)) {
      if (!in_reach_.exchange(true)) Log(LogLevel::kInfo, "the server is in reach");
      return status;
    }
    if (stop.stop_requested()) break;
    if (in_reach_.exchange(false)) {
      Log(LogLevel::kWarn, "waiting for the server: ", status.message());
    }
    // gRPC makes progress on a connection only while a thread waits in it.
    channel_->WaitForConnected(std::chrono::system_clock::now() + kRetryPause);
  } while (Sleep(kRetryPause, stop));
  return absl::CancelledError("stopped");
}

}  // namespace cumulo
