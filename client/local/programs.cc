#include "client/local/programs.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <system_error>
#include <utility>
#include <vector>

#include "common/service/files.h"
#include "common/service/security_flags.h"

namespace cumulo {
absl::StatusOr<std::unique_ptr<Process>> StartProgram(const std::string& name,
                                                      std::vector<std::string> arguments,
                                                      Process::Options options) {
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return absl::InternalError("cannot find " + name + ": " + error.message());
  // The user's credentials are a client's, and may be for another server.
  for (const std::string& variable : CallerFlags::Variables()) {
    options.hidden_variables.push_back(variable);
  }
  return Process::Start(self.parent_path() / name, std::move(arguments), std::move(options));
}

absl::StatusOr<LocalServer> StartServer(const ServerSettings& settings, Process::Options options,
                                        const std::stop_token& stop) {
  std::vector<std::string> arguments = settings.more_arguments;
  arguments.insert(arguments.end(),
                   {"--data", settings.data, "--listen", settings.listen, "--http", settings.http});
  if (!settings.worker_socket.empty()) {
    arguments.insert(arguments.end(), {"--worker-socket", settings.worker_socket});
  }
  LocalServer server;
  CUMULO_ASSIGN_OR_RETURN(server.process,
                          StartProgram("cumulo-server", std::move(arguments), std::move(options)));
  CUMULO_ASSIGN_OR_RETURN(server.address, server.process->AwaitLine("listening on ", stop));
  if (!absl::EqualsIgnoreCase(settings.http, kNoHttp)) {
    CUMULO_ASSIGN_OR_RETURN(server.http_address, server.process->AwaitLine("http on ", stop));
  }
  return server;
}

absl::StatusOr<LocalWorker> StartWorker(const WorkerSettings& settings, Process::Options options,
                                        const std::stop_token& stop) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(settings.work_folder));
  std::vector<std::string> arguments = settings.more_arguments;
  arguments.insert(arguments.end(),
                   {"--server", settings.server, "--device", settings.hardware.device, "--work-dir",
                    settings.work_folder, "--http", settings.http});
  if (settings.hardware.threads) {
    arguments.insert(arguments.end(), {"--threads", std::to_string(*settings.hardware.threads)});
  }
  if (settings.hardware.checkpoint_seconds) {
    arguments.push_back(
        absl::StrCat("--checkpoint-seconds=", *settings.hardware.checkpoint_seconds));
  }
  LocalWorker worker;
  CUMULO_ASSIGN_OR_RETURN(worker.process,
                          StartProgram("cumulo-worker", std::move(arguments), std::move(options)));
  CUMULO_ASSIGN_OR_RETURN(worker.device_name, worker.process->AwaitLine("device ", stop));
  return worker;
}

absl::StatusOr<int> CountGpus(const std::stop_token& stop) {
  CUMULO_ASSIGN_OR_RETURN(const auto worker, StartProgram("cumulo-worker", {"--count-gpus"}, {}));
  CUMULO_ASSIGN_OR_RETURN(const std::string line, worker->AwaitLine("", stop));
  if (int count = 0; absl::SimpleAtoi(line, &count)) return count;
  return absl::InternalError("cumulo-worker --count-gpus printed '" + line + "'");
}

}  // namespace cumulo
