// cumulo-server: keeps the jobs and their files, and lends the jobs to workers.

#include <chrono>
#include <cstdlib>
#include <string>

#include "common/service/channel.h"
#include "common/service/daemon.h"
#include "common/service/signals.h"
#include "server/server.h"

namespace cumulo {
namespace {

struct ServerFlags : DaemonFlags {
  ServerFlags()
      : DaemonFlags("cumulo-server", "Keeps Cumulo's jobs and files, and lends jobs to workers.",
                    "127.0.0.1:8080", /*is_server=*/true) {
    Add("--data", data, "The folder for jobs and files; created if missing (required)");
    Add("--listen", listen, "HOST:PORT or unix:PATH for gRPC; port 0 picks a free one");
    Add("--worker-socket", "PATH", worker_socket,
        "Also a Unix socket, on which this user's workers need no TLS or token");
    Add("--lease-seconds", lease_seconds, 1, 3600, "How long a silent worker keeps its job");
    Add("--scratch-data", scratch_data,
        "Never wait for the disk: for a data folder that need not survive a loss of power");
  }

  std::string data;
  std::string listen = kDefaultServer;
  std::optional<std::string> worker_socket;
  int lease_seconds = static_cast<int>(QueueOptions().lease / std::chrono::seconds(1));
  bool scratch_data = false;
};

// Returns only if the server cannot start.
absl::Status Serve(const ServerFlags& flags) {
  if (flags.data.empty()) return absl::InvalidArgumentError("name a folder with --data DIR");
  ServerOptions options;
  options.data = flags.data;
  options.durable = !flags.scratch_data;
  options.queue.lease = std::chrono::seconds(flags.lease_seconds);
  CUMULO_ASSIGN_OR_RETURN(options.listen, flags.ListenAddress("--listen", flags.listen));
  options.gate = flags.gate();
  if (flags.worker_socket) {
    CUMULO_ASSIGN_OR_RETURN(options.worker_socket,
                            flags.ListenAddress("--worker-socket", "unix:" + *flags.worker_socket));
  }
  CUMULO_ASSIGN_OR_RETURN(options.http, flags.HttpAddress());
  CUMULO_ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(options));
  Announce("listening on " + server->address().ToString());
  if (server->http() != nullptr) Announce("http on " + server->http()->address().ToString());
  WaitForStopSignal();
  server->StopRpc();
  // All that was acknowledged is stored, and an idle HTTP client could delay a tidy end by seconds.
  std::_Exit(0);
}

}  // namespace
}  // namespace cumulo

int main(int argc, char** argv) {
  cumulo::ServerFlags flags;
  flags.ParseAndStart(argc, argv);
  return flags.Fail(cumulo::Serve(flags));
}
