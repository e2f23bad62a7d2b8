#include <absl/cleanup/cleanup.h>

#include <atomic>

#include "common/service/log.h"
#include "cumulo/v1/job_service.grpc.pb.h"
#include "server/admission.h"
#include "server/rpc/reply.h"
#include "server/rpc/services.h"

namespace cumulo {
namespace {

using WatchStream = grpc::ServerWriter<v1::WatchJobResponse>;

// Each watcher holds a thread.
constexpr int kMostWatchers = 1000;
// Each watcher lengthens the time between all watchers' messages by this, so that together they
// cost the machine little.
constexpr std::chrono::milliseconds kPaceAWatcher(10);
constexpr std::chrono::milliseconds kSlowestPace(5000);

class JobService final : public v1::JobService::Service {
 public:
  JobService(JobQueue& queue, const BlobStore& blobs) : queue_(queue), blobs_(blobs) {}

  grpc::Status SubmitJob(grpc::ServerContext*, const v1::SubmitJobRequest* request,
                         v1::SubmitJobResponse* response) override {
    const absl::StatusOr<Need> need = CheckSubmission(*request, blobs_);
    if (!need.ok()) return ToRpcStatus(need.status());
    return Reply(queue_.Submit(*request, *need), response->mutable_job());
  }

  grpc::Status GetJob(grpc::ServerContext*, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    return Reply(queue_.Get(request->id()), response->mutable_job());
  }

  grpc::Status ListJobs(grpc::ServerContext*, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    const absl::Status checked = CheckFilters(*request);
    return checked.ok() ? Reply(queue_.List(*request), response) : ToRpcStatus(checked);
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        WatchStream* stream) override {
    return ToRpcStatus(Watch(*context, request->id(), request->after_sequence(), *stream));
  }

  grpc::Status CancelJob(grpc::ServerContext*, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return Reply(queue_.Cancel(request->id()), response->mutable_job());
  }

  grpc::Status PauseJob(grpc::ServerContext*, const v1::PauseJobRequest* request,
                        v1::PauseJobResponse* response) override {
    return Reply(queue_.Pause(request->id()), response->mutable_job());
  }

  grpc::Status ResumeJob(grpc::ServerContext*, const v1::ResumeJobRequest* request,
                         v1::ResumeJobResponse* response) override {
    const absl::Status checked = CheckResume(*request);
    if (!checked.ok()) return ToRpcStatus(checked);
    return Reply(queue_.Resume(*request), response->mutable_job());
  }

  grpc::Status DeleteJob(grpc::ServerContext*, const v1::DeleteJobRequest* request,
                         v1::DeleteJobResponse*) override {
    const absl::Status deleted = queue_.Delete(request->id());
    if (deleted.ok()) Log(LogLevel::kInfo, "job=", request->id(), " event=deleted");
    return ToRpcStatus(deleted);
  }

  grpc::Status ListWorkers(grpc::ServerContext*, const v1::ListWorkersRequest*,
                           v1::ListWorkersResponse* response) override {
    const Workers workers = queue_.ConnectedWorkers();
    response->mutable_workers()->Add(workers.begin(), workers.end());
    return grpc::Status::OK;
  }

 private:
  // A watcher holds one page and no lock while it writes, so a slow one delays only itself.
  absl::Status Watch(const grpc::ServerContext& context, const std::string& id, int64_t after,
                     WatchStream& stream) {
    const absl::Cleanup leave = [this] { --watchers_; };
    if (++watchers_ > kMostWatchers) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "the server has its most watchers, ", kMostWatchers, "; try later, or poll the job"));
    }
    Notifier::Subscription news = queue_.WatchLog(id);
    Notifier::Subscription new_state = queue_.WatchState(id);
    while (!context.IsCancelled()) {
      CUMULO_ASSIGN_OR_RETURN(LogPage page, queue_.ReadLog(id, after));
      v1::WatchJobResponse response;
      response.mutable_events()->Swap(page.batch.mutable_events());
      after += response.events_size();
      if (!response.events().empty() && !stream.Write(response)) break;
      if (page.is_last) return absl::OkStatus();
      if (!page.is_newest) continue;
      if (!response.events().empty())
        new_state.Wait(std::min(kPaceAWatcher * (watchers_ - 1), kSlowestPace));
      CUMULO_RETURN_IF_ERROR(AwaitNews(news));
    }
    return CallerLeft();
  }

  JobQueue& queue_;
  const BlobStore& blobs_;
  std::atomic<int> watchers_ = 0;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(JobQueue& queue, const BlobStore& blobs) {
  return std::make_unique<JobService>(queue, blobs);
}

}  // namespace cumulo
