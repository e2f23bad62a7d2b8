#pragma once

#include <span>

#include "cumulo/v1/sample.pb.h"
#include "worker/solver/scalars/totals.h"

namespace cumulo {

// Adds the scalars to a sample that has the flow's rows. `totals` are by level, over `steps` steps.
void ReadScalars(std::span<const ScalarTotals> totals, int steps, const Setup& setup,
                 v1::Sample& sample);

}  // namespace cumulo
