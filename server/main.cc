// cumulo-server: keeps the jobs and their files, and lends the jobs to workers.

#include <chrono>
#include <climits>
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
    Add("--max-lost-workers", max_lost_workers, 1, 1000, "A job fails when it has lost this many");
    Add("--max-queued", max_queued, 1, INT_MAX, "Submits are refused while this many jobs wait");
    Add("--keep-days", keep_days, 0, 36500, "Delete jobs this long after their end; 0 means never");
    Add("--blob-grace-seconds", blob_grace_seconds, 1, INT_MAX,
        "How long a file that no job uses is kept after it was last asked for");
    Add("--reserve-mib", reserve_mib, 0, INT_MAX, "Uploads leave this much of the disk free");
    Add("--scratch-data", scratch_data,
        "Never wait for the disk: for a data folder that need not survive a loss of power");
  }

  std::string data;
  std::string listen = kDefaultServer;
  std::optional<std::string> worker_socket;
  int lease_seconds = static_cast<int>(QueueOptions().lease / std::chrono::seconds(1));
  int max_lost_workers = QueueOptions().max_lost_workers;
  int max_queued = QueueOptions().max_queued;
  int keep_days = 0;
  int blob_grace_seconds = static_cast<int>(Retention().blob_grace.count());
  int reserve_mib = static_cast<int>(ServerOptions().reserve_bytes >> 20);
  bool scratch_data = false;
};

// Returns only if the server cannot start.
absl::Status Serve(const ServerFlags& flags) {
  if (flags.data.empty()) return absl::InvalidArgumentError("name a folder with --data DIR");
  ServerOptions options;
  options.data = flags.data;
  options.durable = !flags.scratch_data;
  options.queue.lease = std::chrono::seconds(flags.lease_seconds);
  options.queue.max_lost_workers = flags.max_lost_workers;
  options.queue.max_queued = flags.max_queued;
  options.retention = {std::chrono::days(flags.keep_days),
                       std::chrono::seconds(flags.blob_grace_seconds)};
  options.reserve_bytes = int64_t{flags.reserve_mib} << 20;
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
