#pragma once

#include "common/plan/lattice.h"

namespace cumulo {

// Two states of ten FP32 words, and the tables.
inline constexpr double kDeviceBytesACell = 80.5;

// What a lattice needs if it is all fluid. Bodies may lower it a lot.
double DeviceBytes(const Lattice& lattice);

// A round cell size, in m, at which a grid that now needs `needed_bytes` would fit.
double FittingCellSize(const Lattice& lattice, double needed_bytes, double available_bytes);

}  // namespace cumulo
