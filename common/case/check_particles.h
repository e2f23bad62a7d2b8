#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The rules for `particles` and their output, in a case whose other settings are checked. Their
// number is left to the plan, and the names of surfaces, and whether a source is in the fluid, to
// the grid.
absl::Status CheckParticles(const v1::Case& spec);

}  // namespace cumulo
