#include "client/local/supervisor.h"

#include <absl/strings/str_cat.h>

#include <chrono>
#include <utility>

#include "client/terminal/text.h"
#include "common/service/address.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

// Also the shortest time between two starts of a worker.
constexpr std::chrono::seconds kBetweenRestarts(1);

// How a program on this machine reaches a server that may be listening on every address.
absl::StatusOr<std::string> LocalAddress(const std::string& listening) {
  CUMULO_ASSIGN_OR_RETURN(Address address, Address::Parse(listening));
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "127.0.0.1";
  return address.ToString();
}

}  // namespace

absl::StatusOr<Supervisor> Supervisor::Start(const ServerSettings& server,
                                             std::vector<WorkerSettings> workers,
                                             const std::stop_token& stop) {
  Supervisor supervisor;
  CUMULO_ASSIGN_OR_RETURN(supervisor.server_, StartServer(server, {}, stop));
  CUMULO_ASSIGN_OR_RETURN(const std::string address, LocalAddress(supervisor.server_.address));
  for (WorkerSettings& settings : workers) {
    settings.server = server.worker_socket.empty() ? address : "unix:" + server.worker_socket;
    CUMULO_ASSIGN_OR_RETURN(LocalWorker worker, StartWorker(settings, {}, stop));
    supervisor.workers_.push_back(std::move(worker));
  }
  supervisor.settings_ = std::move(workers);
  return supervisor;
}

std::string Supervisor::Describe() const {
  std::string text = absl::StrCat("listening on ", Printable(server_.address), "\n");
  if (!server_.http_address.empty()) absl::StrAppend(&text, "http on ", server_.http_address, "\n");
  for (size_t i = 0; i < workers_.size(); ++i) {
    absl::StrAppend(&text, "worker ", i + 1, " on ", workers_[i].device_name, "\n");
  }
  return text;
}

absl::Status Supervisor::Run(const std::stop_token& stop) {
  while (Sleep(kBetweenRestarts, stop)) {
    if (server_.process->ended()) return server_.process->Failure();
    for (size_t i = 0; i < workers_.size(); ++i) ReplaceIfEnded(i, stop);
  }
  return absl::OkStatus();
}

void Supervisor::ReplaceIfEnded(size_t index, const std::stop_token& stop) {
  std::unique_ptr<Process>& process = workers_[index].process;
  if (process != nullptr) {
    if (!process->ended()) return;
    Say(absl::StrCat("Replacing worker ", index + 1, ": ", process->Failure().message()));
    process.reset();
  }
  // A worker that cannot start says why, and the next check tries again.
  absl::StatusOr<LocalWorker> worker = StartWorker(settings_[index], {}, stop);
  if (worker.ok()) workers_[index] = *std::move(worker);
}

}  // namespace cumulo
