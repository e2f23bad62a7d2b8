#include "tests/server/test_server.h"

#include <grpcpp/channel.h>

#include "common/case/case_file.h"
#include "common/service/rpc_status.h"
#include "cumulo/v1/job_service.grpc.pb.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

constexpr char kSmallCase[] = R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
initial: {velocity: [1, 0, 0]}
time: {end: 0.1}
)";

struct PatientContext : grpc::ClientContext {
  PatientContext() { set_wait_for_ready(true); }
};

}  // namespace

v1::SubmitJobRequest SmallJob(const std::string& name) {
  v1::SubmitJobRequest request;
  *request.mutable_case_() = Must(CaseFile::Parse(kSmallCase, "small.yaml")).spec();
  request.mutable_case_()->set_name(name);
  return request;
}

v1::SubmitJobRequest MeshJob(const std::string& digest) {
  v1::SubmitJobRequest request = SmallJob();
  v1::Body& body = *request.mutable_case_()->add_bodies();
  body.set_name("car");
  body.mutable_mesh()->set_file("car.stl");
  body.mutable_mesh()->set_digest(digest);
  return request;
}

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
  PatientContext context;
  v1::GetJobRequest request;
  request.set_id(id);
  v1::GetJobResponse response;
  CUMULO_RETURN_IF_ERROR(
      FromRpcStatus(v1::JobService::Stub(channel_).GetJob(&context, request, &response)));
  return response.job();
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
