#pragma once

#include <vector>

#include "common/plan/output_plan.h"
#include "worker/grid/territory.h"

namespace cumulo {

// What one .vti file holds of a cutout.
struct Block {
  int level;
  // In the lattice of that level's territory.
  View view;
};

// The blocks that hold all owned cells of a cutout, by level. The first is the coarsest level's
// only one.
std::vector<Block> ListBlocks(const v1::Case& spec, const Territories& levels,
                              const Cutout& cutout);

// It refers to its arguments.
FinerCells CountFinerCells(const v1::Case& spec, const Territories& levels);

// Cells of a lattice that covers the whole domain, on any level.
struct Raster {
  Lattice lattice;
  CellBox box;
};

// The cells of one level that hold the centres of a raster's cells.
class Sampling {
 public:
  // The raster's stride is 1 if it is finer than the level.
  Sampling(const Raster& raster, const Territory& level);

  // It may have no cells.
  const CellBox& box() const { return box_; }
  // Calls visit(number in the raster, number in the box) where the level owns the cell, in
  // parallel.
  void ForEachOwned(const std::function<void(int64_t, int64_t)>& visit) const;

 private:
  const Territory& level_;
  CellBox box_ = {};
  // Along each axis, by the raster's cell: its place in the box, or -1.
  std::array<std::vector<int>, 3> places_;
};

}  // namespace cumulo
