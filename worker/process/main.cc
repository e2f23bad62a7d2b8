// cumulo-worker: runs a server's jobs on one device.

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <future>
#include <optional>
#include <string>

#include "common/service/channel.h"
#include "common/service/daemon.h"
#include "common/service/files.h"
#include "common/service/http_server.h"
#include "common/service/signals.h"
#include "worker/kernels/device.h"
#include "worker/process/kernel_metrics.h"
#include "worker/process/worker.h"

namespace cumulo {
namespace {

constexpr int kMostThreads = 4096;

// How long a stopping worker waits for the solver, whose set-up cannot be interrupted.
constexpr std::chrono::milliseconds kGrace(20);

struct WorkerFlags : DaemonFlags {
  WorkerFlags()
      : DaemonFlags("cumulo-worker", "Runs a Cumulo server's jobs on one device.", "127.0.0.1:0") {
    Add("--server", server, "The server's HOST:PORT or unix:PATH", "CUMULO_SERVER");
    caller.Visit([this](auto&... flag) { Add(flag...); });
    Add("--device", device, "auto (a GPU if there is one), cpu, cuda or cuda:N");
    Add("--threads", threads, 0, kMostThreads, "CPU threads; 0 means OMP_NUM_THREADS, else all");
    Add("--work-dir", work_dir, "Where scratch files go (default: the temporary folder)");
    Add("--count-gpus", count_gpus, "Print the number of GPUs, and exit");
  }

  std::string server = kDefaultServer;
  CallerFlags caller;
  std::string device = "auto";
  int threads = 0;
  std::string work_dir;
  bool count_gpus = false;
};

absl::StatusOr<int> ThreadLimit(const WorkerFlags& flags) {
  const char* variable = std::getenv("OMP_NUM_THREADS");
  if (flags.threads > 0 || variable == nullptr || *variable == '\0') return flags.threads;
  // OpenMP allows a list, whose first number is for the outermost loops.
  const std::string list = variable;
  int threads = 0;
  if (absl::SimpleAtoi(list.substr(0, list.find(',')), &threads) && threads > 0) {
    return std::min(threads, kMostThreads);
  }
  return absl::InvalidArgumentError("OMP_NUM_THREADS must be a positive number; or use --threads");
}

absl::StatusOr<std::unique_ptr<Device>> OpenChosenDevice(const WorkerFlags& flags) {
  CUMULO_ASSIGN_OR_RETURN(const int threads, ThreadLimit(flags));
  try {
    return OpenDevice(flags.device, threads);
  } catch (const DeviceError& error) {
    return absl::InvalidArgumentError(error.what());
  }
}

// Returns only if the worker cannot start.
absl::Status Work(const WorkerFlags& flags) {
  CUMULO_ASSIGN_OR_RETURN(const Credentials credentials, Credentials::Read(flags.caller));
  CUMULO_ASSIGN_OR_RETURN(const auto channel, OpenChannel(flags.server, credentials));
  CUMULO_ASSIGN_OR_RETURN(const std::optional<Address> http_address, flags.HttpAddress());
  CUMULO_ASSIGN_OR_RETURN(const std::unique_ptr<Device> device, OpenChosenDevice(flags));
  if (!flags.work_dir.empty()) CUMULO_RETURN_IF_ERROR(MakeFolder(flags.work_dir));
  CUMULO_ASSIGN_OR_RETURN(std::optional<ScratchFolder> scratch,
                          ScratchFolder::Create(flags.work_dir));
  const KernelMetrics metrics([&device] { return device->kernel_times(); });
  std::unique_ptr<HttpServer> http;
  if (http_address) {
    CUMULO_ASSIGN_OR_RETURN(http, HttpServer::Start(*http_address, {&metrics}, flags.gate()));
  }
  Announce("device " + device->name());
  if (http) Announce("http on " + http->address().ToString());

  const AttemptOptions options{
      .create =
          [&](const v1::Case& spec, const InputFiles& files, const std::filesystem::path& folder) {
            return Simulation::Create(*device, {spec, files, folder});
          },
      .scratch = scratch->path()};
  std::stop_source stop;
  const std::future<void> working = std::async(std::launch::async, [&]() noexcept {
    RunWorker(channel, device->name(), options, stop.get_token());
  });
  WaitForStopSignal();
  stop.request_stop();
  working.wait_for(kGrace);
  scratch.reset();
  std::_Exit(0);
}

}  // namespace
}  // namespace cumulo

int main(int argc, char** argv) {
  cumulo::WorkerFlags flags;
  flags.ParseAndStart(argc, argv);
  if (!flags.count_gpus) return flags.Fail(cumulo::Work(flags));
  cumulo::Announce(absl::StrCat(cumulo::CountCudaDevices()));
  return 0;
}
