#include "client/client.h"

#include <grpcpp/channel.h>

#include <chrono>

#include "common/service/channel.h"
#include "common/service/rpc_status.h"
#include "common/service/sleep.h"
#include "common/service/stoppable_context.h"
#include "cumulo/v1/job_service.grpc.pb.h"

namespace cumulo {
namespace {

using Stub = v1::JobService::Stub;

constexpr std::chrono::seconds kTimeToConnect(3);
constexpr std::chrono::milliseconds kTimeToRedial(200);
constexpr std::chrono::seconds kTimeToAnswer(30);

// gRPC's WaitForConnected would go on trying after a refusal.
bool Reach(grpc::Channel& channel) {
  const auto deadline = std::chrono::system_clock::now() + kTimeToConnect;
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return true;
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE) return false;
    if (!channel.WaitForStateChange(state, deadline)) return false;
  }
}

// Only a call is told why its channel has no connection.
absl::Status WhyUnreached(const std::shared_ptr<grpc::Channel>& channel) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
  v1::GetJobResponse response;
  return FromRpcStatus(Stub(channel).GetJob(&context, {}, &response));
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Dial(const std::string& address,
                                                    const Credentials& credentials) {
  CUMULO_ASSIGN_OR_RETURN(std::shared_ptr<grpc::Channel> channel,
                          OpenChannel(address, credentials));
  if (Reach(*channel)) return channel;
  if (const absl::Status why = WhyUnreached(channel); IsFailedHandshake(why)) {
    return absl::UnauthenticatedError(why.message());
  }
  return absl::UnavailableError(
      "no server answers at " + address +
      "; start one with `cumulo serve`, or name another with --server or CUMULO_SERVER");
}

template <class Request>
Request RequestFor(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

template <class Response>
absl::StatusOr<v1::Job> JobIn(const absl::StatusOr<Response>& response) {
  if (!response.ok()) return response.status();
  return response->job();
}

}  // namespace

absl::StatusOr<Client> Client::Connect(const std::string& address, const std::stop_token& stop,
                                       const Credentials& credentials) {
  auto channel = Dial(address, credentials);
  // A server that dies hangs up too, but only once.
  if (absl::IsUnauthenticated(channel.status()) && Sleep(kTimeToRedial, stop)) {
    channel = Dial(address, credentials);
  }
  if (!channel.ok()) return channel.status();
  return Client(address, *std::move(channel), stop);
}

template <class Response, class Method, class Request>
absl::StatusOr<Response> Client::Call(Method method, const Request& request) const {
  StoppableContext context(stop_);
  context.set_deadline(std::chrono::system_clock::now() + kTimeToAnswer);
  Stub stub(channel_);
  Response response;
  CUMULO_RETURN_IF_ERROR(Explain(FromRpcStatus((stub.*method)(&context, request, &response))));
  return response;
}

absl::Status Client::Explain(const absl::Status& status) const {
  if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) return status;
  return absl::UnavailableError("the server at " + address_ +
                                " has stopped answering; check that it runs, and try again");
}

absl::StatusOr<std::string> Client::Upload(const std::filesystem::path& file) const {
  const absl::StatusOr<Blob> blob = BlobClient(channel_).Upload(file, stop_);
  if (!blob.ok()) return Explain(blob.status());
  return blob->digest;
}

absl::Status Client::Download(const std::string& digest, const std::filesystem::path& file) const {
  return Explain(BlobClient(channel_).Download(digest, file, stop_));
}

absl::StatusOr<v1::Job> Client::Submit(const v1::SubmitJobRequest& request) const {
  return JobIn(Call<v1::SubmitJobResponse>(&Stub::SubmitJob, request));
}

absl::StatusOr<v1::Job> Client::Get(const std::string& id) const {
  return JobIn(Call<v1::GetJobResponse>(&Stub::GetJob, RequestFor<v1::GetJobRequest>(id)));
}

absl::StatusOr<v1::ListJobsResponse> Client::List(const v1::ListJobsRequest& request) const {
  return Call<v1::ListJobsResponse>(&Stub::ListJobs, request);
}

absl::StatusOr<v1::Job> Client::Cancel(const std::string& id) const {
  return JobIn(Call<v1::CancelJobResponse>(&Stub::CancelJob, RequestFor<v1::CancelJobRequest>(id)));
}

absl::StatusOr<v1::Job> Client::Pause(const std::string& id) const {
  return JobIn(Call<v1::PauseJobResponse>(&Stub::PauseJob, RequestFor<v1::PauseJobRequest>(id)));
}

absl::StatusOr<v1::Job> Client::Resume(const v1::ResumeJobRequest& request) const {
  return JobIn(Call<v1::ResumeJobResponse>(&Stub::ResumeJob, request));
}

absl::Status Client::Delete(const std::string& id) const {
  return Call<v1::DeleteJobResponse>(&Stub::DeleteJob, RequestFor<v1::DeleteJobRequest>(id))
      .status();
}

absl::StatusOr<v1::ListWorkersResponse> Client::Workers() const {
  return Call<v1::ListWorkersResponse>(&Stub::ListWorkers, v1::ListWorkersRequest());
}

absl::Status Client::Watch(const std::string& id, int64_t sequence,
                           absl::FunctionRef<void(const v1::Event&)> on_event) const {
  auto request = RequestFor<v1::WatchJobRequest>(id);
  request.set_after_sequence(sequence);
  StoppableContext context(stop_);
  Stub stub(channel_);
  const auto stream = stub.WatchJob(&context, request);
  for (v1::WatchJobResponse response; stream->Read(&response);) {
    for (const v1::Event& event : response.events()) on_event(event);
  }
  return Explain(FromRpcStatus(stream->Finish()));
}

}  // namespace cumulo
