#pragma once

#include "common/plan/plan.h"

namespace cumulo {

// On a device: two states, what the collision keeps beside them, and the tables.
double BytesACell(const Plan& plan);

// What the lattice needs if it is all fluid. Bodies may lower it a lot.
double DeviceBytes(const Plan& plan);

// A round cell size, in m, at which a grid that now needs `needed_bytes` would fit.
double FittingCellSize(const Lattice& lattice, double needed_bytes, double available_bytes);

}  // namespace cumulo
