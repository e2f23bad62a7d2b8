#pragma once

#include <absl/functional/function_ref.h>

#include <string>

#include "common/status.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// The job's error for one of Simulation's statuses.
v1::Error JobErrorOf(const absl::Status& status);

// A status that JobErrorOf takes for a fault of the machine, whatever its code was.
absl::Status MachineFault(const std::string& context, const absl::Status& cause);

// Turns an exception into a status, so that it fails one job and not the worker.
absl::Status Guard(absl::FunctionRef<absl::Status()> body);

}  // namespace cumulo
