#include "cumulo/v1/job_service.grpc.pb.h"
#include "server/admission.h"
#include "server/rpc/reply.h"
#include "server/rpc/services.h"

namespace cumulo {
namespace {

using WatchStream = grpc::ServerWriter<v1::WatchJobResponse>;

class JobService final : public v1::JobService::Service {
 public:
  JobService(JobQueue& queue, const BlobStore& blobs) : queue_(queue), blobs_(blobs) {}

  grpc::Status SubmitJob(grpc::ServerContext*, const v1::SubmitJobRequest* request,
                         v1::SubmitJobResponse* response) override {
    const absl::Status checked = CheckSubmission(*request, blobs_);
    if (!checked.ok()) return ToRpcStatus(checked);
    return Reply(queue_.Submit(*request), response->mutable_job());
  }

  grpc::Status GetJob(grpc::ServerContext*, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    return Reply(queue_.Get(request->id()), response->mutable_job());
  }

  grpc::Status ListJobs(grpc::ServerContext*, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return Reply(queue_.List(*request), response);
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        WatchStream* stream) override {
    return ToRpcStatus(Watch(*context, request->id(), request->after_sequence(), *stream));
  }

 private:
  // A watcher holds one page and no lock while it writes, so a slow one delays only itself.
  absl::Status Watch(const grpc::ServerContext& context, const std::string& id, int64_t after,
                     WatchStream& stream) {
    Notifier::Subscription news = queue_.WatchLog(id);
    while (!context.IsCancelled()) {
      CUMULO_ASSIGN_OR_RETURN(LogPage page, queue_.ReadLog(id, after));
      v1::WatchJobResponse response;
      response.mutable_events()->Swap(page.batch.mutable_events());
      after += response.events_size();
      if (!response.events().empty() && !stream.Write(response)) break;
      if (page.is_last) return absl::OkStatus();
      if (response.events().empty()) CUMULO_RETURN_IF_ERROR(AwaitNews(news));
    }
    return CallerLeft();
  }

  JobQueue& queue_;
  const BlobStore& blobs_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(JobQueue& queue, const BlobStore& blobs) {
  return std::make_unique<JobService>(queue, blobs);
}

}  // namespace cumulo
