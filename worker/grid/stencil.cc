#include "worker/grid/stencil.h"

#include <Eigen/Dense>
#include <cmath>

#include "worker/grid/cut_links.h"

namespace cumulo {
namespace {

// How far the point lies behind the thin walls of a cell, in cells. On a wall it is before it.
double DepthBehindWalls(const Grid& grid, const Nearby& cell) {
  constexpr double kOnWall = 1e-3;
  double depth = 0;
  for (const ThinLink& link : grid.ThinLinksOf(cell.id)) {
    const Vec3 wall = cell.offset + link.fraction * Vec3::From(StepOf(link.direction));
    depth = std::max(depth, Dot(wall, *link.normal) - kOnWall);
  }
  return depth;
}

// The cells on the point's side of all thin walls: those that links lead to, always further from
// the nearest cell that is surely on that side.
std::vector<Nearby> OnSameSide(const Grid& grid, std::vector<Nearby> cells) {
  const auto is_open = [&](const Nearby& cell) { return grid.ThinLinksOf(cell.id).empty(); };
  if (std::ranges::all_of(cells, is_open)) return cells;
  const Nearby seed = std::ranges::min(cells, {}, [&](const Nearby& cell) {
    return std::tuple(!IsClose(cell), DepthBehindWalls(grid, cell), Norm(cell.offset));
  });
  std::ranges::stable_sort(cells, {},
                           [&](const Nearby& c) { return Norm(c.offset - seed.offset); });
  std::vector<Nearby> reached = {seed};
  for (const Nearby& cell : std::span(cells).subspan(1)) {
    const auto leads_there = [&](const Nearby& from) {
      Int3 step;
      for (int axis = 0; axis < 3; ++axis) {
        step[axis] = static_cast<int>(std::lround(cell.offset[axis] - from.offset[axis]));
        if (std::abs(step[axis]) > 1) return false;
      }
      return !grid.IsParted(from.id, DirectionOf(step));
    };
    if (std::ranges::any_of(reached, leads_there)) reached.push_back(cell);
  }
  return reached;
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

}  // namespace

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

// The small penalties on the terms settle those that the cells leave open, as in a narrow gap.
std::vector<WeightedCell> Fit(const std::vector<Nearby>& cells,
                              const std::optional<Vec3>& wall_normal) {
  constexpr int kTerms = 10;
  using Terms = Eigen::Matrix<double, kTerms, 1>;
  Terms penalties;
  penalties << 0, 1e-6, 1e-6, 1e-6, Eigen::Matrix<double, 6, 1>::Constant(1e-3);
  Eigen::Matrix<double, kTerms, kTerms> normal = penalties.asDiagonal();
  std::vector<Terms> weighted;
  for (const auto& [id, d] : cells) {
    const Terms terms = {1,         d.x,       d.y,       d.z,       d.x * d.x,
                         d.y * d.y, d.z * d.z, d.x * d.y, d.x * d.z, d.y * d.z};
    // Interpolated bounce-back leaves an error of first order in the stress of the nearest cells.
    const double trust = wall_normal ? std::pow(std::min(1., Dot(d, *wall_normal)), 4) : 1;
    weighted.emplace_back(trust * std::exp(-Dot(d, d) / 3) * terms);
    normal += weighted.back() * terms.transpose();
  }
  const Terms value = normal.ldlt().solve(Terms::Unit(0));
  std::vector<WeightedCell> stencil;
  stencil.reserve(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    stencil.push_back({cells[i].id, static_cast<float>(value.dot(weighted[i]))});
  }
  return stencil;
}

std::vector<WeightedCell> MakeStencil(const Grid& grid, const Vec3& point) {
  const std::vector<Nearby> corners = OnSameSide(grid, FindNearby(grid, point, 1));
  if (corners.size() == 1U << grid.lattice().dimensions) return Trilinear(corners);
  const std::vector<Nearby> cells = OnSameSide(grid, FindNearby(grid, point, 3));
  return std::ranges::any_of(cells, IsClose) ? Fit(cells) : std::vector<WeightedCell>();
}

}  // namespace cumulo
