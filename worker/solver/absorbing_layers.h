#pragma once

#include "worker/kernels/buffer.h"
#include "worker/kernels/scalar/riders.h"
#include "worker/kernels/sweep/sweep.h"
#include "worker/solver/setup.h"

namespace cumulo {

// The case's absorbing layers, on a device.
class AbsorbingLayers {
 public:
  AbsorbingLayers(Device& device, const Setup& setup, const LevelSetup& level);

  // Launches what goes after a sweep and its boundaries.
  void Absorb(const Sweep& sweep, const Riders& riders) const;
  // All that they carry into a step, in the lattice's own order.
  std::span<std::byte> Memory() const { return means_.memory(); }

 private:
  Device& device_;
  Buffer<CellId> cells_;
  Buffer<float> rates_;
  Buffer<float> means_;
  float forgetting_;
  int64_t first_step_;
};

}  // namespace cumulo
