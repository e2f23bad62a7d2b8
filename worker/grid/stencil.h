#pragma once

#include <optional>
#include <vector>

#include "worker/grid/grid.h"
#include "worker/kernels/measure/probes.h"

namespace cumulo {

// The cells of point i are first[i] to first[i + 1].
template <class Cell>
struct Stencils {
  std::vector<int> first = {0};
  std::vector<Cell> cells;

  size_t size() const { return first.size() - 1; }
  bool IsEmpty(size_t point) const { return first[point] == first[point + 1]; }
  void Add(const std::vector<Cell>& stencil) {
    cells.insert(cells.end(), stencil.begin(), stencil.end());
    first.push_back(static_cast<int>(cells.size()));
  }
};

struct Nearby {
  CellId id;
  // From the point, in cells.
  Vec3 offset;
};

// A point on a surface has a fluid cell within one cell's diagonal.
inline bool IsClose(const Nearby& cell) { return Dot(cell.offset, cell.offset) <= 3; }

// The fluid cells among the `2 * reach` nearest along each axis.
std::vector<Nearby> FindNearby(const Grid& grid, const Vec3& point, int reach);

// The value at the point of a quadratic that fits the cells by weighted least squares. If the point
// is on a wall with this normal, the cells that nearly touch the wall count less.
std::vector<WeightedCell> Fit(const std::vector<Nearby>& cells,
                              const std::optional<Vec3>& wall_normal = {});

// The weights that give the flow at a point: trilinear among fluid cells, and from a local fit
// where a surface is near. It never reaches through a sheet.
// Empty if the point is not in or on the fluid.
std::vector<WeightedCell> MakeStencil(const Grid& grid, const Vec3& point);

}  // namespace cumulo
