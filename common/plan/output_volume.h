#pragma once

#include "common/plan/lattice.h"

namespace cumulo {

// The most bytes that a case's field files take. Past the limits it is a CaseError.
absl::StatusOr<double> OutputBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps);

}  // namespace cumulo
