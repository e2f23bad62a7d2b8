#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "cumulo/v1/job.pb.h"
#include "worker/process/activity.h"
#include "worker/solver/simulation.h"

namespace cumulo {

// The solver, on the worker's device.
struct Engine {
  v1::DeviceKind kind = v1::DEVICE_KIND_UNSPECIFIED;
  // As users see it.
  std::string device;
  // For use between jobs. An error means that the device is broken.
  std::function<absl::StatusOr<int64_t>()> free_bytes;
  std::function<absl::StatusOr<std::unique_ptr<Simulation>>(const Job&)> create;
  std::function<absl::StatusOr<v1::Summary>(const Job&)> inspect;
};

struct WorkerOptions {
  Engine engine;
  // Each attempt has a folder of its own in here, and removes it.
  std::filesystem::path scratch;
  // The least time between two writes of the results so far.
  Seconds results_interval{10};
  // The least time between two checkpoints.
  Seconds checkpoint_interval{120};
  // How long a stopping worker may take to deliver a checkpoint.
  Seconds stop_grace{25};
  // How long the solver may go on with a job that is no longer this worker's.
  Seconds patience{10};
  // Called from another thread when the worker should not wait for the solver, which cannot be
  // interrupted, and so the process must end. The job has been given back.
  std::function<void()> abandon = [] {};
};

}  // namespace cumulo
