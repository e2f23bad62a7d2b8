#include "cumulo/v1/lease_service.grpc.pb.h"
#include "server/admission.h"
#include "server/rpc/reply.h"
#include "server/rpc/services.h"

namespace cumulo {
namespace {

constexpr std::chrono::seconds kLongestWait(20);

class LeaseService final : public v1::LeaseService::Service {
 public:
  LeaseService(JobQueue& queue, const BlobStore& blobs) : queue_(queue), blobs_(blobs) {}

  grpc::Status AcquireLease(grpc::ServerContext* context, const v1::AcquireLeaseRequest* request,
                            v1::AcquireLeaseResponse* response) override {
    return Reply(AwaitJob(*context, request->worker()), response);
  }

  grpc::Status Report(grpc::ServerContext*, const v1::ReportRequest* request,
                      v1::ReportResponse* response) override {
    const absl::Status checked = CheckReport(*request, blobs_);
    if (!checked.ok()) return ToRpcStatus(checked);
    absl::StatusOr<v1::ReportResponse> answer = queue_.Report(*request);
    // Something else has filled the disk, so the worker should keep its news and try again.
    if (absl::IsResourceExhausted(answer.status()))
      answer = absl::UnavailableError(answer.status().message());
    return Reply(std::move(answer), response);
  }

 private:
  absl::StatusOr<v1::AcquireLeaseResponse> AwaitJob(const grpc::ServerContext& context,
                                                    const v1::Worker& worker) {
    CUMULO_RETURN_IF_ERROR(CheckWorker(worker));
    const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
    Notifier::Subscription news = queue_.WatchQueue();
    while (!context.IsCancelled()) {
      CUMULO_ASSIGN_OR_RETURN(v1::AcquireLeaseResponse response, queue_.Acquire(worker));
      if (response.has_lease() || std::chrono::steady_clock::now() > deadline) return response;
      CUMULO_RETURN_IF_ERROR(AwaitNews(news));
    }
    queue_.Leave(worker.id());
    return CallerLeft();
  }

  JobQueue& queue_;
  const BlobStore& blobs_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeLeaseService(JobQueue& queue, const BlobStore& blobs) {
  return std::make_unique<LeaseService>(queue, blobs);
}

}  // namespace cumulo
