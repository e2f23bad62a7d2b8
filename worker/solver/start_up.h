#pragma once

#include <optional>

#include "worker/solver/level.h"

namespace cumulo {

// Gives a level that is in equilibrium at step 0 its viscous stress and, if it `solves`,
// the pressure that fits its velocity. It borrows the level's spare state.
std::optional<v1::PressureSolve> CompleteStart(Device& device, const Setup& setup, Level& level,
                                               bool solves);

}  // namespace cumulo
