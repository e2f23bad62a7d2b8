#pragma once

#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/buffer.h"
#include "worker/solver/setup.h"

namespace cumulo {

// The cut links on a device.
class Boundaries {
 public:
  Boundaries(Device& device, const Setup& setup);

  bool empty() const { return patch_tiles_.size() == 0; }

  // The kernels that go with a sweep. `totals` has an entry for each patch, or is null.
  GatherLinks Gather(const Sweep& sweep, PatchTotals* totals) const;
  ApplyLinks Apply(const Sweep& sweep) const;

  std::map<std::string, std::span<std::byte>> Memories() const;

  // The value of a PatchTotals quantity, in lattice units.
  double Read(const PatchTotals& totals, int quantity) const;

 private:
  Buffer<Patch> patches_;
  Buffer<PatchTile> patch_tiles_;
  Buffer<CellId> patch_cells_;
  Buffer<float> data_;
  Buffer<float> returned_;
  Buffer<CellTile> cell_tiles_;
  Buffer<CellId> cells_;
  Buffer<uint32_t> sources_;
  Buffer<Total> accounts_;
  Buffer<Total> settled_accounts_;
  bool has_outlet_;
  float moment_units_;
  float reference_density_;
};

}  // namespace cumulo
