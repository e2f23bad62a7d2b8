#pragma once

#include <string>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// These are parts of CheckCase, for a case whose domain is checked already.

// The settings of the boundary at `field`.
absl::Status CheckBoundarySettings(const v1::Case& spec, const v1::Boundary& boundary,
                                   const std::string& field);
// The wind and the absorbing layers.
absl::Status CheckSurroundings(const v1::Case& spec);

}  // namespace cumulo
