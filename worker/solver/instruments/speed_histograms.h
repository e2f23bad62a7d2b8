#pragma once

#include <span>

#include "worker/kernels/buffer.h"
#include "worker/kernels/measure/means.h"

namespace cumulo {

// The kernel that counts the speeds of whole tiles of cells.
AddToHistograms CountSpeeds(const StateView& state, const BodyForce& force,
                            const Buffer<CellId>& cells, Buffer<uint32_t>& histograms);

// The lattice speed that a share of a cell's samples do not exceed. It is exact for 0 and 1, and
// otherwise off by less than a bin: a sixteenth of the cell's highest speed at most.
double SpeedQuantile(std::span<const uint32_t> histograms, int64_t cell, double share);

}  // namespace cumulo
