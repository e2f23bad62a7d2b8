// cumulo-worker: runs a server's jobs on one device.

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>

#include "common/service/channel.h"
#include "common/service/daemon.h"
#include "common/service/files.h"
#include "common/service/http_server.h"
#include "common/service/log.h"
#include "common/service/signals.h"
#include "worker/kernels/device.h"
#include "worker/process/failure.h"
#include "worker/process/worker.h"
#include "worker/process/worker_metrics.h"
#include "worker/solver/inspect.h"

namespace cumulo {
namespace {

constexpr int kMostThreads = 4096;

constexpr double kMostSeconds = 1e9;

// Why the process ends.
enum class End { kNotYet, kStopped, kBroken, kStuck };

struct WorkerFlags : DaemonFlags {
  WorkerFlags()
      : DaemonFlags("cumulo-worker", "Runs a Cumulo server's jobs on one device.", "127.0.0.1:0") {
    Add("--server", server, "The server's HOST:PORT or unix:PATH", "CUMULO_SERVER");
    caller.Visit([this](auto&... flag) { Add(flag...); });
    Add("--device", device, "auto (a GPU if there is one), cpu, cuda or cuda:N");
    Add("--threads", threads, 0, kMostThreads, "CPU threads; 0 means OMP_NUM_THREADS, else all");
    Add("--work-dir", work_dir, "Where scratch files go (default: the temporary folder)");
    Add("--checkpoint-seconds", checkpoint_seconds, 0.001, kMostSeconds,
        "The time between checkpoints; longer if they would slow the job by more than 3%");
    Add("--stop-seconds", stop_seconds, 0, kMostSeconds,
        "How long it may take to deliver a checkpoint after SIGTERM");
    Add("--count-gpus", count_gpus, "Print the number of GPUs, and exit");
  }

  std::string server = kDefaultServer;
  CallerFlags caller;
  std::string device = "auto";
  int threads = 0;
  std::string work_dir;
  double checkpoint_seconds = WorkerOptions().checkpoint_interval.count();
  double stop_seconds = WorkerOptions().stop_grace.count();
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

Engine EngineOn(Device& device) {
  const auto free_bytes = [&device] {
    return Guard([&]() -> absl::StatusOr<int64_t> {
      // After a fault that sticks, every call to a GPU fails.
      device.Finish();
      return static_cast<int64_t>(std::min<size_t>(device.FreeBytes(), 1e18));
    });
  };
  return {.kind = device.kind() == "cuda" ? v1::DEVICE_KIND_CUDA : v1::DEVICE_KIND_CPU,
          .device = device.name(),
          .free_bytes = free_bytes,
          .create = [&device](const Job& job) { return Simulation::Create(device, job); },
          .inspect = [&device](const Job& job) { return Inspect(device, job); }};
}

// Starts the program afresh in this process, which is the only way to be rid of a thread.
[[noreturn]] void Restart(char** argv) {
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  std::error_code ignored;
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
  std::_Exit(1);
}

// Returns only if the worker cannot start.
absl::Status Work(const WorkerFlags& flags, char** argv) {
  CUMULO_ASSIGN_OR_RETURN(const Credentials credentials, Credentials::Read(flags.caller));
  CUMULO_ASSIGN_OR_RETURN(const auto channel, OpenChannel(flags.server, credentials));
  CUMULO_ASSIGN_OR_RETURN(const std::optional<Address> http_address, flags.HttpAddress());
  CUMULO_ASSIGN_OR_RETURN(const std::unique_ptr<Device> device, OpenChosenDevice(flags));
  if (!flags.work_dir.empty()) CUMULO_RETURN_IF_ERROR(MakeFolder(flags.work_dir));
  CUMULO_ASSIGN_OR_RETURN(std::optional<ScratchFolder> scratch,
                          ScratchFolder::Create(flags.work_dir));
  Activity activity;
  const WorkerMetrics metrics(*device, activity);
  std::unique_ptr<HttpServer> http;
  if (http_address) {
    CUMULO_ASSIGN_OR_RETURN(http, HttpServer::Start(*http_address, {&metrics}, flags.gate()));
  }
  Announce("device " + device->name());
  if (http) Announce("http on " + http->address().ToString());

  std::stop_source stop;
  std::atomic<End> end = End::kNotYet;
  const auto finish = [&end](End why) {
    end = why;
    end.notify_one();
  };
  const WorkerOptions options{.engine = EngineOn(*device),
                              .scratch = scratch->path(),
                              .checkpoint_interval = Seconds(flags.checkpoint_seconds),
                              .stop_grace = Seconds(flags.stop_seconds),
                              .abandon = [&] { finish(End::kStuck); }};
  const StopSignalHandler signals([&](int) { stop.request_stop(); });
  const std::jthread working([&] {
    const absl::Status status = RunWorker(channel, options, activity, stop.get_token());
    if (!status.ok()) Log(LogLevel::kError, "event=device_broken error=", status.message());
    finish(status.ok() ? End::kStopped : End::kBroken);
  });
  end.wait(End::kNotYet);
  scratch.reset();
  if (end == End::kStuck && !stop.stop_requested()) Restart(argv);
  std::_Exit(end == End::kBroken ? 1 : 0);
}

}  // namespace
}  // namespace cumulo

int main(int argc, char** argv) {
  cumulo::WorkerFlags flags;
  flags.ParseAndStart(argc, argv);
  if (!flags.count_gpus) return flags.Fail(cumulo::Work(flags, argv));
  cumulo::Announce(absl::StrCat(cumulo::CountCudaDevices()));
  return 0;
}
