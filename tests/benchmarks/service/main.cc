// cumulo-service-benchmark: times the programs that lie beside it, as real processes on loopback.

#include <absl/synchronization/mutex.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <utility>

#include "common/service/channel.h"
#include "tests/benchmarks/service/rig.h"

namespace cumulo {
namespace {

using Benchmark = std::pair<std::string, absl::Status (*)(const Settings&)>;

void DeclareFlags(CLI::App& app, Settings& settings) {
  const auto size = [&](const char* name, int& value, int least, const char* help) {
    app.add_option(name, value, help)->check(CLI::Range(least, 1'000'000))->capture_default_str();
  };
  app.add_option("--folder", settings.folder, "On the disk to measure (default: TMPDIR)");
  app.add_option("--device", settings.device, "The worker's")->capture_default_str();
  size("--threads", settings.threads, 0, "The worker's; 0 means all");
  size("--seconds", settings.seconds, 1, "submits, first-step, watchers: for each measurement");
  size("--clients", settings.clients, 1, "submits, list: clients that submit at once");
  size("--stored-jobs", settings.stored_jobs, 1, "list: jobs in the store");
  size("--watchers", settings.watchers, 1, "watchers: with the stalled one");
  size("--cells-across", settings.cells_across, 16, "watchers: the edge of the job's cube");
  size("--download-mb", settings.download_mb, 1, "download: needs twice this on the disk");
  size("--run-jobs", settings.run_jobs, 5, "memory: jobs to run");
}

int Main(int argc, char** argv) {
  const std::vector<Benchmark> benchmarks = {
      {"submits", MeasureSubmits},   {"first-step", MeasureFirstStep}, {"list", MeasureList},
      {"watchers", MeasureWatchers}, {"download", MeasureDownload},    {"memory", MeasureMemory}};
  CLI::App app("Measures Cumulo's server, worker and client.");
  Settings settings;
  DeclareFlags(app, settings);
  std::vector<std::string> chosen;
  app.add_option("benchmarks", chosen, "Default: all")->check(CLI::IsMember(benchmarks));
  CLI11_PARSE(app, argc, argv);
  // As in the programs themselves.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  KeepGrpcRunning();
  int failures = 0;
  for (const auto& [name, measure] : benchmarks) {
    if (!chosen.empty() && !std::ranges::contains(chosen, name)) continue;
    std::cout << "# " << name << '\n' << std::flush;
    if (const absl::Status status = measure(settings); !status.ok()) {
      std::cerr << name << " failed: " << status.message() << '\n';
      ++failures;
    }
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace cumulo

int main(int argc, char** argv) { return cumulo::Main(argc, argv); }
