#pragma once

#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/boundary/gather.h"
#include "worker/solver/patches.h"

namespace cumulo {

// A level's cut links on a device.
class Boundaries {
 public:
  // `coarsest` is that level's, which keeps the patches' accounts for all; or null on that level.
  Boundaries(Device& device, const Setup& setup, const LevelSetup& level,
             const Boundaries* coarsest)
      : Boundaries(device, setup, level, coarsest, MakePatchTables(setup, level)) {}

  UnroundedWords unrounded() const {
    return {cut_words_.data(), unrounded_.data(), static_cast<int64_t>(cells_.size())};
  }

  // Whether Gather launches anything.
  bool gathers() const { return round_ends_[0] > 0; }

  // Call it before launching a step. It returns how many steps from that one on may be launched.
  int64_t PrepareFrom(int64_t step) { return signals_.PrepareFrom(step); }
  // These launch what goes before and after a sweep. `totals` has an entry for each patch, or is
  // null.
  void Gather(const Sweep& sweep, int64_t step, PatchTotals* totals) const;
  void Apply(const Sweep& sweep, int64_t step, PatchTotals* totals) const;

  // The kernel for the patch tiles of a round, which is 0 for GatherLinks itself.
  GatherLinks GatherFor(size_t round, const Sweep& sweep, int64_t step, PatchTotals* totals) const;
  // The kernel for the tiles of cells, with no patches to control.
  ApplyLinks ApplyFor(const Sweep& sweep) const;

  // Goes back to step 0.
  void Reset();
  // All that they carry into a step.
  std::span<std::byte> Memory(int64_t step) const {
    return &coarsest_ == this ? states_[step % 2].memory() : std::span<std::byte>();
  }

  // A PatchTotals quantity's share in that of all levels, in the units of the coarsest.
  double Read(const PatchTotals& totals, int quantity) const;

 private:
  Boundaries(Device& device, const Setup& setup, const LevelSetup& level,
             const Boundaries* coarsest, PatchTables tables);

  Device& device_;
  const Lattice& lattice_;
  const Boundaries& coarsest_;
  // The patches that it controls: all of them, if it is the coarsest and any level has links.
  int controlled_;
  Buffer<Patch> patches_;
  Buffer<Control> controls_;
  Buffer<OpenPatch> open_;
  float per_outlet_area_;
  bool has_windkessel_;
  bool open_on_finer_;
  std::vector<PatchState> first_states_;
  // Steps take turns.
  std::array<Buffer<PatchState>, 2> states_;
  SignalTable signals_;
  Buffer<DrivenTile> driven_tiles_;
  Buffer<Wave> waves_;

  Buffer<PatchTile> patch_tiles_;
  Buffer<CellId> patch_cells_;
  Buffer<float> data_;
  Buffer<std::byte> returned_;
  Buffer<CellTile> cell_tiles_;
  Buffer<CellId> cells_;
  Buffer<uint32_t> sources_;
  Buffer<CutWord> cut_words_;
  Buffer<float> unrounded_;
  std::vector<size_t> round_ends_;
  float moment_units_;
  float reference_density_;
};

}  // namespace cumulo
