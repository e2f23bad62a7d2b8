#pragma once

#include "worker/solver/simulation.h"

namespace cumulo {

// Builds a job's grid on the host, and stops. It writes case.resolved.yaml and grid.png into the
// job's folder. A grid that is too large for the device is a warning.
absl::StatusOr<v1::Summary> Inspect(const Device& device, const Job& job);

}  // namespace cumulo
