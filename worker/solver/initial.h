#pragma once

#include "cumulo/v1/sample.pb.h"
#include "worker/solver/nest.h"

namespace cumulo {

// Sets levels that are at rest to the case's initial flow. A pressure solve reports to `monitors`,
// unless that is null.
absl::Status Initialize(Device& device, const Setup& setup, Nest& nest,
                        v1::Monitors* monitors = nullptr);

// The first stage of that: the velocity and the pressure, with no stress. The pressure is the one
// given, or else that of `solved` if there is one.
absl::Status WriteEquilibrium(Device& device, const Setup& setup, Nest& nest,
                              const EarlierFlow* solved = nullptr);

}  // namespace cumulo
