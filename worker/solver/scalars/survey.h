#pragma once

#include "worker/solver/setup.h"

namespace cumulo {

// For the planner, by scalar. The setup has its surfaces, and any earlier flow. A `power` is left
// out, and so is what is not finite.
std::vector<ScalarInput> SurveyScalars(const v1::Case& spec, const Layout& layout,
                                       const Setup& setup);

}  // namespace cumulo
