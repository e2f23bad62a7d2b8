#pragma once

#include "worker/solver/scalars/inputs.h"

namespace cumulo {

// Joins the nodes of a setup's solids to each other, to the surfaces that they touch, and to the
// contacts of the heat's tables, whose `inputs` these are. Faults are CaseErrors.
absl::Status ConnectSolids(const v1::Case& spec, ScalarInputs& inputs, Setup& setup);

}  // namespace cumulo
