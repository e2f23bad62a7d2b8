#pragma once

#include <span>

#include "cumulo/v1/sample.pb.h"
#include "worker/solver/forcing/forcing.h"

namespace cumulo {

// Adds the zones and the flow control to a sample, from each level's totals of some steps, on the
// host.
void ReadForcing(std::span<const ForcingTotals> totals, int steps, const Setup& setup,
                 v1::Sample& sample);

// Adds thrust, torque and power to the load on a surface, if that turns with a rotating frame.
void ReadRotor(const Surface& surface, const v1::Case& resolved, v1::BodySample& load);

}  // namespace cumulo
