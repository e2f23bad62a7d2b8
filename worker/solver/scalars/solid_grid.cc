#include "worker/solver/scalars/solid_grid.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <ranges>

#include "common/case/wording.h"
#include "common/limits.h"
#include "worker/grid/cut_links.h"

namespace cumulo {
namespace {

// Along each axis of a cell. It finds a fin's thickness to a part of a cell, in about a second.
int ChooseSamples(double cells, int dimensions) {
  constexpr double kMostPoints = 1e8;
  int samples = dimensions == 2 ? 128 : 32;
  while (samples > 2 && cells * std::pow(samples, dimensions) > kMostPoints) samples /= 2;
  return samples;
}

// -1 outside the box.
int64_t PlaceInBox(const CellBox& box, const Int3& cell) {
  int64_t place = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const int along = cell[axis] - box.first[axis];
    if (along < 0 || along >= box.size[axis]) return -1;
    place = place * box.size[axis] + along;
  }
  return place;
}

}  // namespace

absl::StatusOr<SolidGrid> SolidGrid::Cut(const v1::Case& spec, const Scene& scene,
                                         const Lattice& lattice) {
  SolidGrid grid;
  grid.lattice_ = lattice;
  grid.block_of_.resize(spec.bodies_size(), -1);
  double cells = 0;
  for (int body = 0; body < spec.bodies_size(); ++body) {
    if (!spec.bodies(body).has_solid()) continue;
    grid.block_of_[body] = static_cast<int>(grid.blocks_.size());
    grid.blocks_.push_back({body, 0, 0, 0, CellsOfSolid(scene, body, lattice), {}});
    cells += static_cast<double>(grid.blocks_.back().box.cells());
  }
  if (cells > kMostSolidCells) {
    return CaseError("bodies",
                     absl::StrFormat("the boxes round those that conduct heat hold %.3g cells, "
                                     "past the limit of %g; use larger cells at them",
                                     cells, kMostSolidCells));
  }
  for (Block& block : grid.blocks_) {
    block.first = block.end = static_cast<int32_t>(grid.pieces_.size());
    block.nodes.resize(block.box.cells(), -1);
    for (SolidPiece& piece :
         CutIntoPieces(scene, block.body, lattice, ChooseSamples(cells, lattice.dimensions))) {
      block.nodes[PlaceInBox(block.box, piece.cell)] = block.end++;
      block.volume += piece.volume;
      grid.pieces_.push_back(std::move(piece));
    }
    if (block.volume > 0) continue;
    return CaseError(ItemPath("bodies", block.body) + ".solid",
                     "the body has no volume of its own in the domain; give a sheet its thickness, "
                     "and list a body after any that it lies in");
  }
  return grid;
}

Vec3 SolidGrid::Centroid(int32_t node) const {
  return lattice_.origin +
         lattice_.cell_size * (Vec3::From(pieces_[node].cell) + pieces_[node].centroid);
}

int32_t SolidGrid::NodeIn(int body, Int3 cell) const {
  if (block_of_[body] < 0) return -1;
  const Block& block = blocks_[block_of_[body]];
  const int64_t place = PlaceInBox(block.box, lattice_.Wrap(cell));
  return place < 0 ? -1 : block.nodes[place];
}

int32_t SolidGrid::NodeAt(const Vec3& point) const {
  for (const Block& block : std::views::reverse(blocks_)) {
    if (const int32_t node = NodeIn(block.body, CellAt(point)); node >= 0) return node;
  }
  return -1;
}

int32_t SolidGrid::NodeBehind(int body, const Vec3& point, Vec3& from_node) const {
  // A sliver's bonds are too weak for the flux of a whole cell.
  constexpr float kLeastShare = 0.2F;
  const Int3 middle = CellAt(point);
  std::vector<std::pair<int32_t, Vec3>> near;
  float largest = 0;
  for (int direction = 0; direction < kDirections; ++direction) {
    const Int3 step = StepOf(direction);
    const Int3 cell = {middle[0] + step[0], middle[1] + step[1], middle[2] + step[2]};
    const int32_t node = step[2] != 0 && lattice_.dimensions == 2 ? -1 : NodeIn(body, cell);
    if (node < 0) continue;
    largest = std::max(largest, pieces_[node].volume);
    near.emplace_back(node, point - lattice_.origin -
                                lattice_.cell_size * (Vec3::From(cell) + pieces_[node].centroid));
  }
  std::erase_if(near,
                [&](const auto& own) { return pieces_[own.first].volume < kLeastShare * largest; });
  if (near.empty()) return -1;
  const auto nearest = std::ranges::min(near, {}, [](const auto& own) { return Norm(own.second); });
  from_node = nearest.second;
  return nearest.first;
}

Int3 SolidGrid::CellAt(const Vec3& point) const {
  const Vec3 at = (point - lattice_.origin) / lattice_.cell_size;
  return {static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y)),
          static_cast<int>(std::floor(at.z))};
}

}  // namespace cumulo
