#include "worker/grid/law_cells.h"

#include <cmath>

namespace cumulo {
namespace {

// A cell's own links may all meet one side of an edge, so its neighbours' count too. It calls
// visit(the normal, where the link meets the wall as seen from the cell).
template <class F>
void ForEachHitAround(const Grid& grid, const CutLinks& cut, const Int3& cell, const F& visit) {
  for (int direction = 0; direction < kDirections; ++direction) {
    const Int3 step = StepOf(direction);
    const CellId id = grid.IdOf(Neighbour(grid.lattice(), cell, step));
    if (id == 0) continue;
    for (const CutLink& link : cut.Of(id)) {
      visit(*link.normal, Vec3::From(step) + link.fraction * Vec3::From(StepOf(link.direction)));
    }
  }
}

}  // namespace

bool IsBesideRidge(const Grid& grid, const CutLinks& cut, const CutCell& cell, const Vec3& normal) {
  // The cosine of 32 degrees, by which a radius of under four cells turns within reach.
  constexpr double kSharp = 0.85;
  const CutLink& own = cut.Of(cell).front();
  const Vec3 foot = own.fraction * Vec3::From(StepOf(own.direction));
  bool found = false;
  ForEachHitAround(grid, cut, cell.at, [&](const Vec3& other, const Vec3& hit) {
    // The far side of a sheet is no edge.
    const double cosine = Dot(other, normal);
    found |= cosine < kSharp && cosine > -kSharp && Dot(other - normal, hit - foot) > 0;
  });
  return found;
}

LawCells FindLawCells(const Grid& grid, CellId cell, const Vec3& normal, double distance,
                      const Surface& surface, const WallLaw& law) {
  constexpr int kCellsOut = 3;
  const auto offset = [&](int steps) {
    const Vec3 exact = steps * normal;
    return Vec3{std::round(exact.x), std::round(exact.y), std::round(exact.z)};
  };
  std::array<CellId, 2 * kCellsOut + 1> path = {cell};
  int steps = 0;
  for (; steps < 2 * kCellsOut; ++steps) {
    const Vec3 stride = offset(steps + 1) - offset(steps);
    const Int3 step = {static_cast<int>(stride.x), static_cast<int>(stride.y),
                       static_cast<int>(stride.z)};
    const Int3 next = Neighbour(grid.lattice(), grid.CellOf(path[steps]), step);
    path[steps + 1] = grid.territory().outermost.Has(next) ? 0 : grid.IdOf(next);
    if (path[steps + 1] == 0 || grid.IsParted(path[steps], DirectionOf(step))) break;
  }
  const double least = IsLayered(surface, law) ? 0.5 : 0.05;
  return {static_cast<float>(std::max(distance, least)), path[steps / 2],
          static_cast<float>(std::max(distance + Dot(offset(steps / 2), normal), least))};
}

Vec3 FindEdgeDirection(const Grid& grid, const CutLinks& cut, const Int3& cell,
                       const Vec3& normal) {
  // Sines of the least turn that shows an edge's direction, and of the most turn along it.
  constexpr double kLeastTurn = 0.1, kMostTurn = 0.3;
  Vec3 along;
  ForEachHitAround(grid, cut, cell, [&](const Vec3& other, const Vec3& /*hit*/) {
    if (const Vec3 turn = Cross(normal, other); Dot(turn, turn) > Dot(along, along)) along = turn;
  });
  if (Norm(along) < kLeastTurn) return {};
  along = Normalized(along);
  bool straight = true;
  ForEachHitAround(grid, cut, cell, [&](const Vec3& other, const Vec3& /*hit*/) {
    straight &= std::abs(Dot(other, along)) < kMostTurn;
  });
  return straight ? along : Vec3();
}

}  // namespace cumulo
