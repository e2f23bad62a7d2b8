#pragma once

#include <utility>
#include <vector>

#include "worker/grid/sight.h"
#include "worker/kernels/boundary/links.h"

namespace cumulo {

// How one level fills the cells of another, packed for the kernel FillCells, which describes the
// arrays.
struct Seam {
  int corners = 0, targets = 0;
  bool linear = false;
  std::vector<CellId> cells;
  std::vector<float> shifts;
  // The cells to fill that have no cell of the other level in sight, as in a gap too narrow for it.
  std::vector<Int3> orphans;

  int64_t tiles() const { return std::ssize(shifts) / (3 * kTileCells); }
  size_t bytes() const { return 4 * (cells.size() + shifts.size()); }

  // Calls visit(a source, a target) for each target.
  template <class F>
  void ForEachTarget(const F& visit) const {
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t row = i / kTileCells % (corners + targets);
      if (std::cmp_greater_equal(row, corners) && cells[i] != 0) {
        visit(cells[i - row * kTileCells], cells[i]);
      }
    }
  }
};

// The grids are of neighbouring levels, and know their thin links. `sight` is that of `from`.
Seam MakeSeam(const Grid& from, const Sight& sight, const Grid& to);

}  // namespace cumulo
