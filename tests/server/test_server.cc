#include "tests/server/test_server.h"

#include <grpcpp/channel.h>

#include "common/service/rpc_status.h"
#include "cumulo/v1/job_service.grpc.pb.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using Stub = v1::JobService::Stub;

struct PatientContext : grpc::ClientContext {
  PatientContext() { set_wait_for_ready(true); }
};

template <class Request, class Response>
absl::StatusOr<Response> Call(const std::shared_ptr<grpc::Channel>& channel,
                              grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                           Response*),
                              const std::string& id) {
  PatientContext context;
  Request request;
  request.set_id(id);
  Response response;
  CUMULO_RETURN_IF_ERROR(FromRpcStatus((Stub(channel).*method)(&context, request, &response)));
  return response;
}

}  // namespace

TestServer::TestServer(const std::string& listen, std::chrono::milliseconds lease) {
  options_.data = folder_.path() / "data";
  options_.listen =
      Must(Address::Parse(listen.empty() ? "unix:" + (folder_.path() / "grpc").string() : listen));
  options_.queue.lease = lease;
  Start();
  channel_ = Must(OpenChannel(server_->address().ToString()));
}

void TestServer::Start() { server_ = Must(Server::Start(options_)); }

absl::StatusOr<std::string> TestServer::Submit(const v1::SubmitJobRequest& request) const {
  PatientContext context;
  v1::SubmitJobResponse response;
  CUMULO_RETURN_IF_ERROR(
      FromRpcStatus(v1::JobService::Stub(channel_).SubmitJob(&context, request, &response)));
  return response.job().summary().id();
}

absl::StatusOr<v1::Job> TestServer::Get(const std::string& id) const {
  CUMULO_ASSIGN_OR_RETURN(const v1::GetJobResponse response, Call(channel_, &Stub::GetJob, id));
  return response.job();
}

absl::Status TestServer::Cancel(const std::string& id) const {
  return Call(channel_, &Stub::CancelJob, id).status();
}

absl::Status TestServer::Pause(const std::string& id) const {
  return Call(channel_, &Stub::PauseJob, id).status();
}

absl::Status TestServer::Resume(const std::string& id) const {
  return Call(channel_, &Stub::ResumeJob, id).status();
}

absl::Status TestServer::Delete(const std::string& id) const {
  return Call(channel_, &Stub::DeleteJob, id).status();
}

absl::StatusOr<std::vector<v1::Event>> TestServer::Watch(
    const std::string& id, absl::FunctionRef<bool(const v1::Event&)> until) const {
  PatientContext context;
  v1::WatchJobRequest request;
  request.set_id(id);
  v1::JobService::Stub stub(channel_);
  const auto stream = stub.WatchJob(&context, request);
  std::vector<v1::Event> events;
  for (v1::WatchJobResponse response; stream->Read(&response);) {
    for (const v1::Event& event : response.events()) {
      events.push_back(event);
      if (until(event)) return events;
    }
  }
  CUMULO_RETURN_IF_ERROR(FromRpcStatus(stream->Finish()));
  return events;
}

}  // namespace cumulo
