#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/local/process.h"
#include "common/status.h"

// Starts the cumulo-server and cumulo-worker that lie beside this executable.

namespace cumulo {

inline constexpr char kNoHttp[] = "off";

absl::StatusOr<std::unique_ptr<Process>> StartProgram(const std::string& name,
                                                      std::vector<std::string> arguments,
                                                      Process::Options options);

struct ServerSettings {
  std::filesystem::path data;
  std::string listen;
  std::string worker_socket = {};  // Its path; empty if the workers call at `listen`.
  std::string http = kNoHttp;
  std::vector<std::string> more_arguments;
};

struct LocalServer {
  std::unique_ptr<Process> process;
  std::string address;
  std::string http_address;  // Empty if it has none.
};

// Returns once the server takes calls.
absl::StatusOr<LocalServer> StartServer(const ServerSettings& settings, Process::Options options,
                                        const std::stop_token& stop);

// What a worker computes with, and how much of that work it risks.
struct Hardware {
  std::string device = "auto";
  std::optional<int> threads;
  std::optional<double> checkpoint_seconds = {};

  friend bool operator==(const Hardware&, const Hardware&) = default;
};

struct WorkerSettings {
  std::string server;
  Hardware hardware;
  std::filesystem::path work_folder;
  std::string http = kNoHttp;
  std::vector<std::string> more_arguments;
};

struct LocalWorker {
  std::unique_ptr<Process> process;
  std::string device_name;
};

// Returns once the worker has opened its device.
absl::StatusOr<LocalWorker> StartWorker(const WorkerSettings& settings, Process::Options options,
                                        const std::stop_token& stop);

absl::StatusOr<int> CountGpus(const std::stop_token& stop);

}  // namespace cumulo
