#pragma once

#include "common/plan/drivers.h"

namespace cumulo {

// The speed, in m/s, that the time step must allow for. A pressure difference p counts as the
// speed sqrt(p / density), which compresses the solver's fluid as much. It is an estimate: the
// solver stays stable at several times the default Mach number.
double ExpectedSpeed(const v1::Case& spec, const Lattice& lattice, const Drivers& drivers,
                     const GeometryHints& hints);

}  // namespace cumulo
