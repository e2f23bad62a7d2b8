#pragma once

#include "worker/solver/level.h"

namespace cumulo {

// Sets a level that is at rest to the case's initial flow.
absl::Status Initialize(Device& device, const Setup& setup, Level& level);

}  // namespace cumulo
