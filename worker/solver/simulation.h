#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/geometry/scene.h"
#include "worker/kernels/device.h"

namespace cumulo {

// One case on one device, from set-up to result files. Its errors are InvalidArgument for a bad
// case, OutOfRange for a diverged flow, ResourceExhausted for a grid that does not fit the device,
// and anything else for a fault of the machine.
class Simulation {
 public:
  // Builds the grid and the initial flow. Results go into `folder`.
  static absl::StatusOr<std::unique_ptr<Simulation>> Create(Device& device, const v1::Case& spec,
                                                            const InputFiles& files,
                                                            const std::filesystem::path& folder);
  virtual ~Simulation() = default;

  virtual bool done() const = 0;

  // Runs for a fraction of a second, and returns the new samples. The device goes on working
  // after it returns, so a caller that comes back promptly costs no speed.
  virtual absl::StatusOr<std::vector<v1::Sample>> Advance() = 0;

  // Writes the result files as they stand. Call it at the end, after a failure too.
  virtual absl::Status WriteResults() = 0;

  // The files finished since the last call, relative to the folder.
  virtual std::vector<std::string> TakeFinishedFiles() = 0;

  virtual v1::Progress progress() const = 0;
  // All but the id, labels, state, attempts and error, which are the server's.
  virtual v1::Summary Summarize() const = 0;
};

}  // namespace cumulo
