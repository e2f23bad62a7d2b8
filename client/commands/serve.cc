#include "client/command.h"
#include "client/commands/shared.h"
#include "client/local/hardware.h"
#include "client/local/supervisor.h"
#include "common/service/address.h"
#include "common/service/channel.h"
#include "common/service/files.h"
#include "common/service/gate.h"

namespace cumulo {
namespace {

class Serve : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Optional("--data", "DIR", data_, "For jobs and their files (default: cumulo-data)");
    flags.Optional("--listen", "HOST:PORT", listen_, "For clients (default: 127.0.0.1:50051)");
    flags.Optional("--http", "HOST:PORT", http_, "For the server's /metrics, or off");
    flags.Optional("--worker-http", "HOST:PORT", worker_http_,
                   "For the workers' /metrics, counting up from PORT");
    flags.Integer("--workers", 0, 1024, workers_, "Default: one a GPU, else one on the CPU");
    hardware_.Declare(flags);
    flags.Optional("--log-level", "LEVEL", log_level_, "debug, info (the default), warn or error");
    listener_.Visit(/*of_server=*/true, [&](auto&... flag) { flags.Optional(flag...); });
    flags.Switch(kAllowNetworkFlag, allow_network_,
                 "Listen beyond loopback, where anyone has full access");
    flags.Example("cumulo serve --data ~/cumulo-data --workers 2");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    if (workers_ == 0 && (hardware_.given() || worker_http_)) {
      return absl::InvalidArgumentError(hardware_.given().value_or("--worker-http") +
                                        " cannot apply with --workers 0; leave one of them out");
    }
    CUMULO_ASSIGN_OR_RETURN(const std::optional<ScratchFolder> sockets, SocketFolder());
    // A second server, on a port of its own, must not clash with the first one's HTTP.
    const ServerSettings server{.data = data_.value_or("cumulo-data"),
                                .listen = listen_.value_or(kDefaultServer),
                                .worker_socket = sockets ? sockets->path() / "workers" : "",
                                .http = http_.value_or(listen_ ? "127.0.0.1:0" : "127.0.0.1:8080"),
                                .more_arguments = CommonArguments(/*of_server=*/true)};
    CUMULO_ASSIGN_OR_RETURN(const auto workers, PlanWorkers(server, stop));
    CUMULO_ASSIGN_OR_RETURN(Supervisor supervisor, Supervisor::Start(server, workers, stop));
    CUMULO_RETURN_IF_ERROR(Print(supervisor.Describe()));
    return supervisor.Run(stop);
  }

 private:
  // The workers of a guarded server call it on a private socket, so they need no credentials.
  absl::StatusOr<std::optional<ScratchFolder>> SocketFolder() const {
    CUMULO_ASSIGN_OR_RETURN(const Gate gate, Gate::Read(listener_));
    if (!gate.identity() && !gate.authenticates()) return std::nullopt;
    return ScratchFolder::Create("/tmp");  // A socket's path must be short.
  }

  std::vector<std::string> CommonArguments(bool of_server) const {
    std::vector<std::string> arguments = listener_.Arguments(of_server);
    arguments.insert(arguments.end(), {"--log-level", log_level_.value_or("info")});
    if (allow_network_) arguments.emplace_back(kAllowNetworkFlag);
    return arguments;
  }

  absl::StatusOr<std::vector<WorkerSettings>> PlanWorkers(const ServerSettings& server,
                                                          const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Hardware asked, hardware_.Read());
    Machine machine{.cores = CountCores()};
    if (asked.device != "cpu" && workers_ != 0) {
      CUMULO_ASSIGN_OR_RETURN(machine.gpus, CountGpus(stop));
    }
    std::vector<WorkerSettings> workers;
    for (const Hardware& share : ShareHardware(asked, workers_, machine)) {
      CUMULO_ASSIGN_OR_RETURN(const std::string http, WorkerHttp(workers.size()));
      workers.push_back({.server = "",
                         .hardware = share,
                         .work_folder = server.data / "work" / std::to_string(workers.size() + 1),
                         .http = http,
                         .more_arguments = CommonArguments(/*of_server=*/false)});
    }
    return workers;
  }

  absl::StatusOr<std::string> WorkerHttp(int index) const {
    if (worker_http_.value_or(kNoHttp) == kNoHttp) return kNoHttp;
    CUMULO_ASSIGN_OR_RETURN(Address address, Address::Parse(*worker_http_));
    if (address.port != 0) address.port += index;
    return address.ToString();
  }

  std::optional<std::string> data_, listen_, http_, worker_http_, log_level_;
  std::optional<int> workers_;
  HardwareFlags hardware_;
  ListenerFlags listener_;
  bool allow_network_ = false;
};

const bool added_serve =
    AddCommand("serve", "Run a server and its workers", std::make_unique<Serve>());

}  // namespace
}  // namespace cumulo
