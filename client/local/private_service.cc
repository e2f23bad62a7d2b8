#include "client/local/private_service.h"

#include <absl/strings/str_cat.h>

#include <chrono>
#include <utility>

#include "client/follow.h"
#include "client/terminal/text.h"
#include "common/service/address.h"
#include "common/service/security_flags.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

std::string SocketIn(const ScratchFolder& folder) {
  return "unix:" + std::filesystem::absolute(folder.path() / "socket").string();
}

// What is worth keeping is stored by the time they are stopped, so neither needs time to finish.
Process::Options OptionsFor(std::filesystem::path log, const std::stop_source& on_exit) {
  return {.log = std::move(log),
          .stop_signal = SIGKILL,
          .on_exit = on_exit,
          .hidden_variables = {kClientTokensVariable, kWorkerTokensVariable}};
}

// The job as the server would have it once it had given up on its only worker.
v1::Job Orphaned(v1::Job job, const absl::Status& cause) {
  if (job.has_end_time()) return job;
  job.mutable_summary()->set_state(v1::Summary::FAILED);
  v1::Error& error = *job.mutable_summary()->mutable_error();
  error.set_code(v1::Error::WORKER_LOST);
  error.set_message(Printable(std::string(cause.message())));
  error.set_retryable(true);
  return job;
}

}  // namespace

PrivateService::PrivateService(ScratchFolder folder, const std::stop_token& stop)
    : folder_(std::move(folder)),
      on_stop_(stop,
               [this] {
                 calls_ended_.request_stop();
                 following_ended_.request_stop();
               }),
      on_server_end_(server_ended_.get_token(),
                     [this] {
                       calls_ended_.request_stop();
                       any_ended_.request_stop();
                     }),
      on_any_end_(any_ended_.get_token(), [this] { following_ended_.request_stop(); }) {}

absl::StatusOr<std::unique_ptr<PrivateService>> PrivateService::Start(
    const std::stop_token& stop, const std::filesystem::path& data,
    const std::vector<std::string>& arguments) {
  CUMULO_ASSIGN_OR_RETURN(ScratchFolder scratch, ScratchFolder::Create());
  std::unique_ptr<PrivateService> service(new PrivateService(std::move(scratch), stop));
  CUMULO_RETURN_IF_ERROR(
      service->StartServerOn(data.empty() ? service->folder_.path() / "data" : data, arguments));
  return service;
}

absl::Status PrivateService::Recover(const std::stop_token& stop,
                                     const std::filesystem::path& data) {
  CUMULO_ASSIGN_OR_RETURN(const auto service, Start(stop, data, {"--lease-seconds=1"}));
  v1::ListJobsRequest running;
  running.set_state(v1::Summary::RUNNING);
  while (true) {
    CUMULO_ASSIGN_OR_RETURN(const v1::ListJobsResponse leased, service->client().List(running));
    if (leased.jobs().empty()) return absl::OkStatus();
    Sleep(std::chrono::milliseconds(50), stop);
  }
}

absl::Status PrivateService::StartServerOn(const std::filesystem::path& data,
                                           std::vector<std::string> arguments) {
  // Checkpoints that newer ones have replaced soon leave the user's disk.
  arguments.insert(arguments.end(),
                   {"--log-level=error", "--scratch-data", "--blob-grace-seconds=120"});
  CUMULO_ASSIGN_OR_RETURN(const std::string socket, ChooseSocket());
  const ServerSettings settings{
      .data = data, .listen = socket, .more_arguments = std::move(arguments)};
  CUMULO_ASSIGN_OR_RETURN(
      server_, StartServer(settings, OptionsFor(folder_.path() / "server.log", server_ended_),
                           calls_ended_.get_token()));
  CUMULO_ASSIGN_OR_RETURN(client_, Client::Connect(server_.address, calls_ended_.get_token()));
  return absl::OkStatus();
}

absl::StatusOr<std::string> PrivateService::ChooseSocket() {
  if (Address::Parse(SocketIn(folder_)).ok()) return SocketIn(folder_);
  // A socket's path is limited to 107 bytes, which a deep $TMPDIR exceeds.
  CUMULO_ASSIGN_OR_RETURN(ScratchFolder shallow, ScratchFolder::Create("/tmp"));
  return SocketIn(socket_folder_.emplace(std::move(shallow)));
}

absl::Status PrivateService::ServerFailure() const {
  return server_.process->ended() ? server_.process->Failure() : absl::OkStatus();
}

absl::StatusOr<LocalWorker> PrivateService::Launch(const Hardware& hardware) {
  const WorkerSettings settings{.server = server_.address,
                                .hardware = hardware,
                                .work_folder = folder_.path() / "work",
                                .more_arguments = {"--log-level=error"}};
  const std::string log = absl::StrCat("worker-", ++launches_, ".log");
  return StartWorker(settings, OptionsFor(folder_.path() / log, any_ended_),
                     calls_ended_.get_token());
}

absl::Status PrivateService::AddWorker(const Hardware& hardware) {
  CUMULO_ASSIGN_OR_RETURN(LocalWorker worker, Launch(hardware));
  workers_.push_back(std::move(worker));
  hardware_.push_back(hardware);
  return absl::OkStatus();
}

absl::Status PrivateService::ReplaceEndedWorkers() {
  for (size_t i = 0; i < workers_.size(); ++i) {
    if (!workers_[i].process->ended()) continue;
    Say(absl::StrCat("Replacing worker ", i + 1, ": ", workers_[i].process->Failure().message()));
    CUMULO_ASSIGN_OR_RETURN(workers_[i], Launch(hardware_[i]));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> PrivateService::Follow(const std::string& id) {
  absl::StatusOr<v1::Job> job = cumulo::Follow(client_->Until(following_ended_.get_token()), id);
  CUMULO_RETURN_IF_ERROR(ServerFailure());
  for (const LocalWorker& worker : workers_) {
    if (!worker.process->ended()) continue;
    CUMULO_ASSIGN_OR_RETURN(v1::Job last, client_->Get(id));
    return Orphaned(std::move(last), worker.process->Failure());
  }
  return job;
}

absl::StatusOr<v1::Job> PrivateService::Pause(const std::string& id) const {
  const Client client = client_->Until(any_ended_.get_token());
  CUMULO_ASSIGN_OR_RETURN(v1::Job job, client.Pause(id));
  // Building the grid cannot be interrupted, and leaves nothing to keep.
  if (!job.has_progress()) return job;
  return AwaitStop(client, std::move(job));
}

}  // namespace cumulo
