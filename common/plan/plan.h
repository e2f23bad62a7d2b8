#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

struct Plan {};

// Checks a case (CheckCase), and chooses its grid and time step. Faults are CaseErrors.
absl::StatusOr<Plan> MakePlan(const v1::Case& spec);

}  // namespace cumulo
