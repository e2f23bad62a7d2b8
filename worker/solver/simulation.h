#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/geometry/scene.h"
#include "worker/kernels/device.h"

namespace cumulo {

// A case, and what it needs to run.
struct Job {
  v1::Case spec;
  InputFiles files;
  // Where the results go.
  std::filesystem::path folder;
  // To go on from, bit for bit. The case may differ from its own in name, time and output. The
  // field files before it are named in the new results, but not written again.
  std::optional<std::filesystem::path> checkpoint = {};
};

// A run's whole state, on the host.
struct Checkpoint {
  int64_t step = 0;
  // Those up to it that Advance has not returned.
  std::vector<v1::Sample> samples;
  // It may run on any thread, while the simulation goes on.
  std::function<absl::Status(const std::filesystem::path&)> write;
};

// One case on one device, from set-up to result files. Its errors are InvalidArgument for a bad
// case, OutOfRange for a diverged flow, ResourceExhausted for a grid that does not fit the device
// or for a full disk (IsDiskFull), DataLoss for a bad checkpoint, and anything else for a fault of
// the machine.
class Simulation {
 public:
  // Builds the grid and the initial flow.
  static absl::StatusOr<std::unique_ptr<Simulation>> Create(Device& device, const Job& job);
  virtual ~Simulation() = default;

  virtual bool done() const = 0;

  // Runs for a fraction of a second, and returns the new samples. The device goes on working
  // after it returns, so a caller that comes back promptly costs no speed.
  virtual absl::StatusOr<std::vector<v1::Sample>> Advance() = 0;

  // Waits for the steps and the field files under way, and copies the state.
  virtual absl::StatusOr<Checkpoint> TakeCheckpoint() = 0;

  // Writes the result files as they stand. Call it at the end, after a failure too.
  virtual absl::Status WriteResults() = 0;

  // The files finished since the last call, relative to the folder.
  virtual std::vector<std::string> TakeFinishedFiles() = 0;

  virtual v1::Progress progress() const = 0;
  // All but the id, labels, state, attempts and error, which are the server's.
  virtual v1::Summary Summarize() const = 0;
};

}  // namespace cumulo
