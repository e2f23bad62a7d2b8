#pragma once

#include <vector>

#include "common/plan/lattice.h"
#include "worker/grid/packed_normal.h"
#include "worker/grid/solids.h"
#include "worker/kernels/lattice/cell_finder.h"

namespace cumulo {

// A link between two fluid cells that a wall cuts.
struct ThinLink {
  CellId id;
  float fraction;
  PackedNormal normal;
  uint8_t direction;
};

// The bricks that hold a level's fluid, and the tables that the sweep finds them by.
class Grid {
 public:
  // The runs are cut to suit a device that sweeps `concurrent_runs` at once.
  Grid(const Solids& solids, BrickShape shape, int concurrent_runs);

  const Territory& territory() const { return *territory_; }

  const Lattice& lattice() const { return lattice_; }
  BrickShape shape() const { return shape_; }
  int concurrent_runs() const { return concurrent_runs_; }
  // With slot 0.
  int64_t slots() const { return static_cast<int64_t>(corners_.size()); }
  // All that it stores, and those that it owns.
  int64_t fluid_cells() const { return fluid_cells_; }
  int64_t owned_cells() const { return owned_cells_; }

  // 0 for a cell that is solid or outside.
  CellId IdOf(const Int3& cell) const { return Finder(slot_of_.data(), fluid_.data()).IdOf(cell); }
  Int3 CellOf(CellId id) const;
  // Of a fluid cell. For id 0 it is false.
  bool Owns(CellId id) const { return IsFluid(owned().data(), shape_, id); }

  void SetThinLinks(std::vector<ThinLink> links);
  const std::vector<ThinLink>& thin_links() const { return thin_links_; }
  std::span<const ThinLink> ThinLinksOf(CellId id) const;
  // Whether a wall parts a fluid cell from the one in that direction, which is fluid too.
  bool IsParted(CellId id, int direction) const {
    return std::ranges::contains(ThinLinksOf(id), direction, &ThinLink::direction);
  }

  // The parts of a BrickView.
  const std::vector<Run>& runs() const { return runs_; }
  const std::vector<int>& run_slots() const { return run_slots_; }
  int slots_a_run() const { return (depth_ + 2) * Run::kSlotsInPlane; }
  const std::vector<uint32_t>& fluid() const { return fluid_; }
  // The same mask for the owned cells, and for those that are not in a set.
  const std::vector<uint32_t>& owned() const { return owned_.empty() ? fluid_ : owned_; }
  std::vector<uint32_t> FluidWithout(const CellSet& cells) const;
  bool flat() const { return lattice_.size[2] == 1 && lattice_.periodic[2]; }

  // The same search as IdOf, in copies of `brick_slots()` and `fluid()`.
  CellFinder Finder(const int* slots, const uint32_t* fluid) const {
    return {lattice_.size, bricks_, shape_, slots, fluid};
  }
  const std::vector<int>& brick_slots() const { return slot_of_; }

 private:
  size_t BrickIndex(int x, int y, int z) const {
    return (static_cast<size_t>(z) * bricks_[1] + y) * bricks_[0] + x;
  }
  int SlotAt(Int3 brick) const;
  int CellsInBrick(int axis, int index) const;
  void FillMask(const Solids& solids, const Int3& brick, std::span<uint32_t> mask) const;
  void NumberSlots(const std::vector<uint8_t>& wet);
  void AddRun(const Int3& first, int depth);

  std::shared_ptr<const Territory> territory_;
  Lattice lattice_;
  BrickShape shape_;
  int concurrent_runs_;
  Int3 bricks_;
  int depth_ = 1;
  int64_t fluid_cells_ = 0;
  int64_t owned_cells_;
  std::vector<int> slot_of_;
  // By slot, the first cell.
  std::vector<Int3> corners_;
  std::vector<Run> runs_;
  std::vector<int> run_slots_;
  std::vector<uint32_t> fluid_;
  // Empty if it owns all.
  std::vector<uint32_t> owned_;
  // In order of id, and where each slot's begin.
  std::vector<ThinLink> thin_links_;
  std::vector<size_t> first_thin_link_;
};

// The bricks that cover a lattice, along each axis.
Int3 CountBricks(const Lattice& lattice, BrickShape shape);

}  // namespace cumulo
