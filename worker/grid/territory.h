#pragma once

#include <memory>
#include <vector>

#include "common/status.h"
#include "worker/geometry/scene.h"
#include "worker/grid/cell_set.h"

namespace cumulo {

// What each cell of a level is for, whether it is fluid or not. Across a seam between two levels,
// with the cells that count in capitals:
//
//   coarse   | OWNED | OWNED | OWNED | filled|
//   fine                 |fil|fil|   |OWN|OWN|OWN|OWN|
//
// Each of its steps spoils a level's outermost layer, which gets nothing from beyond. After one
// coarse step and two fine ones, the spoilt cells are filled from the other level.
struct Territory {
  // It holds the active cells, and spans any periodic axis.
  Lattice lattice;
  // Those that are stored and swept.
  CellSet active;
  // Those that count in the results. Each point of the domain is in one, on one level.
  CellSet owned;
  // Those that finer levels own.
  CellSet covered = {};
  CellSet from_coarser = {}, from_finer = {};
  // Those that are spoilt between the two fine steps.
  CellSet outermost = {};

  bool IsFilled(const Int3& cell) const { return from_coarser.Has(cell) || from_finer.Has(cell); }
};

// From the coarsest level on.
using Territories = std::vector<std::shared_ptr<const Territory>>;

// The box around a region, or around its body with its distance.
Bounds BoundsOf(const v1::Refinement& region, const v1::Case& spec, const Scene& scene);

// Divides a case's domain among its levels. Its `auto` is spelt out. Faults are CaseErrors.
absl::StatusOr<Territories> DivideDomain(const v1::Case& spec, const Lattice& coarsest,
                                         const Scene& scene);

// A cell, on the level that owns it.
struct OwnedCell {
  int level;
  Int3 at;
};

// The one that holds a point or, outside the domain, is nearest to it.
OwnedCell Locate(const Territories& levels, const Vec3& point);

// A slice of the domain across an axis, as thin as the finest cells in it.
struct Layer {
  // In m.
  double center;
  // From the coarsest level to the finest that it meets: its place along that level's axis.
  std::vector<int> places;
  // The coarsest level that owns cells in it.
  size_t coarsest;
};

// In order.
std::vector<Layer> ListLayers(const Territories& levels, int axis);

// Boxes that hold a level's owned cells and not many more, and do not overlap.
std::vector<CellBox> BoxesAround(const Territory& level);

}  // namespace cumulo
