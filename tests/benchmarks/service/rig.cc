#include "tests/benchmarks/service/rig.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <grpcpp/create_channel.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <iostream>
#include <utility>

#include "common/case/case_file.h"

namespace cumulo {
namespace {

absl::Status ReadLog(Jobs& jobs, const std::string& id, bool until_first_step) {
  BoundedContext context;
  v1::WatchJobRequest request;
  request.set_id(id);
  const auto stream = jobs.WatchJob(&context, request);
  for (v1::WatchJobResponse response; stream->Read(&response);) {
    for (const v1::Event& event : response.events()) {
      const bool stepped = event.progress().step() > 0 || event.sample().step() > 0;
      if (until_first_step && stepped) return absl::OkStatus();
    }
  }
  CUMULO_RETURN_IF_ERROR(FromRpcStatus(stream->Finish()));
  return until_first_step ? absl::InternalError("the job ended with no step") : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Rig> Rig::Start(const Settings& settings, std::vector<std::string> flags) {
  CUMULO_ASSIGN_OR_RETURN(ScratchFolder folder, ScratchFolder::Create(settings.folder));
  Rig rig(std::move(folder));
  ServerSettings server;
  server.data = rig.folder() / "data";
  server.listen = "127.0.0.1:0";
  server.more_arguments = std::move(flags);
  CUMULO_ASSIGN_OR_RETURN(rig.server_, StartServer(server, {.log = rig.folder() / "log"}, {}));
  return rig;
}

absl::Status Rig::AddWorker(const Settings& settings) {
  WorkerSettings worker;
  worker.server = address();
  worker.hardware.device = settings.device;
  if (settings.threads > 0) worker.hardware.threads = settings.threads;
  worker.work_folder = folder() / "work";
  CUMULO_ASSIGN_OR_RETURN(worker_, StartWorker(worker, {.log = folder() / "worker-log"}, {}));
  std::cout << "# on " << worker_.device_name << '\n';
  return absl::OkStatus();
}

std::shared_ptr<grpc::Channel> Rig::Connect() const {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Its window then stays small, so that a reader who stalls soon blocks the server's writes.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return grpc::CreateCustomChannel(address(), grpc::InsecureChannelCredentials(), arguments);
}

v1::SubmitJobRequest SphereJob(int cells_across, double end_time) {
  constexpr char kCase[] = R"(
name: sphere
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 1/%d, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.002}
bodies: [{name: ball, sphere: {center: [0.5, 0.5, 0.5], radius: 0.15}}]
initial: {velocity: [1, 0, 0]}
time: {end: %g}
output: {fields: none}
)";
  v1::SubmitJobRequest request;
  *request.mutable_case_() =
      CaseFile::Parse(absl::StrFormat(kCase, cells_across, end_time), "sphere").value().spec();
  return request;
}

absl::StatusOr<std::string> Submit(Jobs& jobs, const v1::SubmitJobRequest& request) {
  CUMULO_ASSIGN_OR_RETURN(const auto response, Call(jobs, &Jobs::SubmitJob, request));
  return response.job().summary().id();
}

absl::Status Cancel(Jobs& jobs, const std::string& id) {
  v1::CancelJobRequest request;
  request.set_id(id);
  return Call(jobs, &Jobs::CancelJob, request).status();
}

absl::Status AwaitFirstStep(Jobs& jobs, const std::string& id) { return ReadLog(jobs, id, true); }

absl::StatusOr<v1::Summary> AwaitEnd(Jobs& jobs, const std::string& id, v1::Summary::State state) {
  CUMULO_RETURN_IF_ERROR(ReadLog(jobs, id, false));
  v1::GetJobRequest request;
  request.set_id(id);
  CUMULO_ASSIGN_OR_RETURN(const auto response, Call(jobs, &Jobs::GetJob, request));
  const v1::Summary& summary = response.job().summary();
  if (summary.state() == state) return summary;
  return absl::InternalError(absl::StrCat("a job ended as ",
                                          v1::Summary::State_Name(summary.state()), ": ",
                                          summary.error().message()));
}

absl::Status InParallel(int count, absl::FunctionRef<absl::Status(int)> task) {
  std::vector<std::future<absl::Status>> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::async(std::launch::async, task, i);
  absl::Status status;
  for (auto& thread : threads) status.Update(thread.get());
  return status;
}

double Megabytes(const Process& process, const std::string& line) {
  std::ifstream status(absl::StrCat("/proc/", process.id(), "/status"));
  for (std::string word; status >> word && word != line + ":";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

void Print(const std::string& name, double value, const std::string& unit) {
  std::cout << absl::StrFormat("%-52s %10.2f %s\n", name, value, unit) << std::flush;
}

void PrintTimes(const std::string& name, const std::vector<double>& seconds) {
  Print(name + ", median", 1e3 * Quantile(seconds, 0.5), "ms");
  Print(name + ", longest", 1e3 * Quantile(seconds, 1), "ms");
}

}  // namespace cumulo
