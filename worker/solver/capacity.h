#pragma once

#include "common/status.h"
#include "worker/kernels/device.h"
#include "worker/solver/setup.h"

namespace cumulo {

// What a run takes on its device.
double RunBytes(const v1::Case& spec, const Setup& setup);

// These are ResourceExhausted, with a cell size that would fit, if the device lacks the memory.
// Without `needs_room` they ask only that the host can hold the tables, and number the cells.

// A quick check before the grid is built.
absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Scene& scene, bool needs_room);
// Once its bricks are known, and once all its tables are.
absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Layout& layout, bool needs_room);
absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Setup& setup);

}  // namespace cumulo
