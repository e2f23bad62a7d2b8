#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "client/local/programs.h"
#include "common/service/files.h"
#include "common/service/rpc_status.h"
#include "common/status.h"
#include "cumulo/v1/job_service.grpc.pb.h"

namespace cumulo {

// The benchmark's flags.
struct Settings {
  std::string folder;
  std::string device = "auto";
  int threads = 0;
  int seconds = 5;
  int clients = 8;
  int stored_jobs = 100'000;
  int watchers = 200;
  int cells_across = 128;
  int download_mb = 5000;
  int run_jobs = 1000;
};

// Each prints its figures.
absl::Status MeasureSubmits(const Settings& settings);
absl::Status MeasureFirstStep(const Settings& settings);
absl::Status MeasureList(const Settings& settings);
absl::Status MeasureWatchers(const Settings& settings);
absl::Status MeasureDownload(const Settings& settings);
absl::Status MeasureMemory(const Settings& settings);

// A cumulo-server on loopback with a fresh data folder, and perhaps a cumulo-worker.
class Rig {
 public:
  static absl::StatusOr<Rig> Start(const Settings& settings, std::vector<std::string> flags = {});
  absl::Status AddWorker(const Settings& settings);

  const std::filesystem::path& folder() const { return folder_.path(); }
  const std::string& address() const { return server_.address; }
  const Process& server() const { return *server_.process; }
  const Process& worker() const { return *worker_.process; }
  // A connection of its own, as another client has.
  std::shared_ptr<grpc::Channel> Connect() const;

 private:
  explicit Rig(ScratchFolder folder) : folder_(std::move(folder)) {}

  ScratchFolder folder_;
  LocalServer server_;
  LocalWorker worker_;
};

// No call of the benchmark takes this long unless something hangs.
struct BoundedContext : grpc::ClientContext {
  BoundedContext() { set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(5)); }
};

template <class Stub, class Request, class Response>
absl::StatusOr<Response> Call(Stub& stub,
                              grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                           Response*),
                              const Request& request) {
  BoundedContext context;
  Response response;
  CUMULO_RETURN_IF_ERROR(FromRpcStatus((stub.*method)(&context, request, &response)));
  return response;
}

using Jobs = v1::JobService::Stub;

// Flow round a sphere in a periodic cube of this many cells across, until `end_time` in s. The flow
// crosses it in a second.
v1::SubmitJobRequest SphereJob(int cells_across, double end_time);
// Returns the job's id.
absl::StatusOr<std::string> Submit(Jobs& jobs, const v1::SubmitJobRequest& request);
absl::Status Cancel(Jobs& jobs, const std::string& id);
// Reads a job's log until its first step is done.
absl::Status AwaitFirstStep(Jobs& jobs, const std::string& id);
// Reads it to its end, which must be in the given state.
absl::StatusOr<v1::Summary> AwaitEnd(Jobs& jobs, const std::string& id, v1::Summary::State state);

// Runs `task(0)` to `task(count - 1)`, each on a thread of its own.
absl::Status InParallel(int count, absl::FunctionRef<absl::Status(int)> task);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// A line of /proc/PID/status, such as VmRSS, in MB; 0 once the process has ended.
double Megabytes(const Process& process, const std::string& line);
// `share` is 0.5 for the median.
double Quantile(std::vector<double> values, double share);
void Print(const std::string& name, double value, const std::string& unit);
// Prints the median and the longest of some times in s.
void PrintTimes(const std::string& name, const std::vector<double>& seconds);

}  // namespace cumulo
