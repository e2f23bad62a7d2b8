#pragma once

#include "worker/solver/setup.h"

namespace cumulo {

// The parts of a summary that are known before the first step: from the plan alone, or with the
// grid too.
v1::Summary DescribePlan(const Device& device, const v1::Case& spec, const Plan& plan);
v1::Summary Describe(const Device& device, const Setup& setup);

// Adds the kernels' work since `earlier`.
void AddKernelTimes(const KernelTimes& now, const KernelTimes& earlier, v1::Summary& summary);

// Adds the permeability to a summary that has a porosity and a mean velocity.
void AddPermeability(const v1::Case& spec, v1::Summary& summary);

}  // namespace cumulo
