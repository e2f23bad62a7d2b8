#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>

#include "cumulo/v1/lease_service.pb.h"
#include "worker/process/server_link.h"
#include "worker/solver/simulation.h"

namespace cumulo {

struct AttemptOptions {
  // Simulation::Create, on the worker's device.
  std::function<absl::StatusOr<std::unique_ptr<Simulation>>(const v1::Case&, const InputFiles&,
                                                            const std::filesystem::path&)>
      create;
  // Each attempt has a folder of its own in here, and removes it.
  std::filesystem::path scratch;
  // The least time between two writes of the results so far.
  std::chrono::milliseconds results_interval = std::chrono::seconds(10);
};

// Runs a leased job until the server knows its outcome, or the lease is lost. A stop request gives
// the job back before it returns, without waiting for the solver.
void RunAttempt(ServerLink& server, const v1::AcquireLeaseResponse& job,
                const AttemptOptions& options, const std::stop_token& stop);

}  // namespace cumulo
