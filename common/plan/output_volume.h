#pragma once

#include "common/plan/lattice.h"
#include "common/plan/output_plan.h"

namespace cumulo {

// The size of a case's field files before compression, or a CaseError if there are too many for
// any use.
absl::StatusOr<double> OutputBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps,
                                   const FinerCells& finer);

// The most that `output.means` takes on a device.
double MeansBytes(const v1::Case& spec, const Lattice& lattice, int64_t fluid_cells,
                  const FinerCells& finer = {});

}  // namespace cumulo
