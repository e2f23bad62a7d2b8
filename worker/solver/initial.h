#pragma once

#include "cumulo/v1/sample.pb.h"
#include "worker/solver/level.h"

namespace cumulo {

// Sets a level that is at rest to the case's initial flow. A pressure solve reports to
// `monitors`, unless that is null.
absl::Status Initialize(Device& device, const Setup& setup, Level& level,
                        v1::Monitors* monitors = nullptr);

// The first stage of that: the velocity and the given pressure, with no stress.
absl::Status WriteEquilibrium(Device& device, const Setup& setup, Level& level);

}  // namespace cumulo
