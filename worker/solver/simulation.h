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

  bool done() const;

  // Runs for a fraction of a second, and returns the new samples. The device goes on working
  // after it returns, so a caller that comes back promptly costs no speed.
  absl::StatusOr<std::vector<v1::Sample>> Advance();

  // Writes the result files as they stand. Call it at the end, after a failure too.
  absl::Status WriteResults();

  // The files finished since the last call, relative to the folder.
  std::vector<std::string> TakeFinishedFiles();

  v1::Progress progress() const;
  // All but the id, labels, state, attempts and error, which are the server's.
  v1::Summary Summarize() const;
};

}  // namespace cumulo
