#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Refuses settings under `solver` that are out of range, or that the chosen model lacks.
absl::Status CheckSolver(const v1::Case& spec);

// Whether the collision is K17, with or without its correction of advection.
bool IsFourthOrder(const v1::Solver& solver);
// Whether the collision ties its bulk viscosity to the shear viscosity.
bool TiesBulkViscosity(const v1::Solver& solver);

}  // namespace cumulo
