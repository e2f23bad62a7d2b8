#include "worker/grid/stencil.h"

#include <Eigen/Dense>
#include <cmath>

namespace cumulo {
namespace {

struct Nearby {
  CellId id;
  // From the point, in cells.
  Vec3 offset;
};

// The fluid cells among the `2 * reach` nearest along each axis.
std::vector<Nearby> FindNearby(const Grid& grid, const Vec3& point, int reach) {
  const Lattice& lattice = grid.lattice();
  const Vec3 at = lattice.Coordinates(point);
  const int side = 2 * reach;
  std::vector<Nearby> found;
  for (int i = 0; i < side * side * (lattice.dimensions == 2 ? 1 : side); ++i) {
    const Int3 index = {i % side, i / side % side, i / side / side};
    Int3 cell = {};
    Vec3 offset;
    for (int axis = 0; axis < lattice.dimensions; ++axis) {
      cell[axis] = static_cast<int>(std::floor(at[axis])) + 1 - reach + index[axis];
      offset[axis] = cell[axis] - at[axis];
    }
    if (const CellId id = grid.IdOf(lattice.Wrap(cell)); id != 0) found.push_back({id, offset});
  }
  return found;
}

std::vector<WeightedCell> Trilinear(const std::vector<Nearby>& corners) {
  std::vector<WeightedCell> stencil;
  for (const auto& [id, offset] : corners) {
    const double weight =
        (1 - std::abs(offset.x)) * (1 - std::abs(offset.y)) * (1 - std::abs(offset.z));
    stencil.push_back({id, static_cast<float>(weight)});
  }
  return stencil;
}

// The value at the point of a quadratic that fits the cells by weighted least squares. The small
// penalties on its terms settle those that the cells leave open, as in a narrow gap.
std::vector<WeightedCell> Fit(const std::vector<Nearby>& cells) {
  constexpr int kTerms = 10;
  using Terms = Eigen::Matrix<double, kTerms, 1>;
  Terms penalties;
  penalties << 0, 1e-6, 1e-6, 1e-6, Eigen::Matrix<double, 6, 1>::Constant(1e-3);
  Eigen::Matrix<double, kTerms, kTerms> normal = penalties.asDiagonal();
  std::vector<Terms> weighted;
  for (const auto& [id, d] : cells) {
    const Terms terms = {1,         d.x,       d.y,       d.z,       d.x * d.x,
                         d.y * d.y, d.z * d.z, d.x * d.y, d.x * d.z, d.y * d.z};
    weighted.emplace_back(std::exp(-Dot(d, d) / 3) * terms);
    normal += weighted.back() * terms.transpose();
  }
  const Terms value = normal.ldlt().solve(Terms::Unit(0));
  std::vector<WeightedCell> stencil;
  for (size_t i = 0; i < cells.size(); ++i) {
    stencil.push_back({cells[i].id, static_cast<float>(value.dot(weighted[i]))});
  }
  return stencil;
}

}  // namespace

std::vector<WeightedCell> MakeStencil(const Grid& grid, const Vec3& point) {
  const std::vector<Nearby> corners = FindNearby(grid, point, 1);
  if (corners.size() == 1U << grid.lattice().dimensions) return Trilinear(corners);
  const std::vector<Nearby> cells = FindNearby(grid, point, 3);
  // A point on a surface has a fluid cell within one cell's diagonal.
  const auto close = [](const Nearby& cell) { return Dot(cell.offset, cell.offset) <= 3; };
  return std::ranges::any_of(cells, close) ? Fit(cells) : std::vector<WeightedCell>();
}

}  // namespace cumulo
