#include "client/local/private_service.h"

#include <filesystem>
#include <utility>

#include "common/service/address.h"
#include "common/service/security_flags.h"

namespace cumulo {
namespace {

std::string SocketIn(const ScratchFolder& folder) {
  return "unix:" + std::filesystem::absolute(folder.path() / "socket").string();
}

absl::Status FailureOf(const Process& process) {
  return process.ended() ? process.Failure() : absl::OkStatus();
}

}  // namespace

absl::StatusOr<PrivateService> PrivateService::Start(const Hardware& hardware,
                                                     const std::stop_source& on_exit) {
  CUMULO_ASSIGN_OR_RETURN(ScratchFolder scratch, ScratchFolder::Create());
  const std::filesystem::path folder = scratch.path();
  PrivateService service(std::move(scratch));
  CUMULO_ASSIGN_OR_RETURN(const std::string socket, service.ChooseSocket());
  // Their files are thrown away, so neither needs time to finish.
  const auto options = [&](const char* log) {
    return Process::Options{.log = folder / log,
                            .stop_signal = SIGKILL,
                            .on_exit = on_exit,
                            .hidden_variables = {kClientTokensVariable, kWorkerTokensVariable}};
  };
  const ServerSettings server{.data = folder / "data",
                              .listen = socket,
                              .more_arguments = {"--log-level=error", "--scratch-data"}};
  CUMULO_ASSIGN_OR_RETURN(service.server_,
                          StartServer(server, options("server.log"), on_exit.get_token()));
  const WorkerSettings worker{.server = service.address(),
                              .hardware = hardware,
                              .work_folder = folder / "work",
                              .more_arguments = {"--log-level=error"}};
  CUMULO_ASSIGN_OR_RETURN(service.worker_,
                          StartWorker(worker, options("worker.log"), on_exit.get_token()));
  return service;
}

absl::Status PrivateService::ServerFailure() const { return FailureOf(*server_.process); }

absl::Status PrivateService::WorkerFailure() const { return FailureOf(*worker_.process); }

absl::StatusOr<std::string> PrivateService::ChooseSocket() {
  if (Address::Parse(SocketIn(folder_)).ok()) return SocketIn(folder_);
  // A socket's path is limited to 107 bytes, which a deep $TMPDIR exceeds.
  CUMULO_ASSIGN_OR_RETURN(ScratchFolder shallow, ScratchFolder::Create("/tmp"));
  return SocketIn(socket_folder_.emplace(std::move(shallow)));
}

}  // namespace cumulo
