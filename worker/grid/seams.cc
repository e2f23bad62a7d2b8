#include "worker/grid/seams.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "worker/grid/cut_links.h"

namespace cumulo {
namespace {

// A cell to fill, and the cube of cells that it is filled from.
struct Target {
  Int3 cell;
  CellId id;
  // The cube's lowest corner, and the way from there to that of the cube that holds the target.
  Int3 cube = {}, shift = {};
  // Whether all corners are that one cell.
  bool collapsed = false;
  // Which of the cube's finer cells it is.
  int place = 0;
  // The id of the lowest corner; 0 if there is no cube.
  CellId source = 0;

  auto key() const { return std::tie(source, cube, shift, collapsed); }
};

class SeamMaker {
 public:
  SeamMaker(const Grid& from, const Sight& sight, const Grid& to)
      : from_(from),
        sight_(sight),
        to_(to),
        dimensions_(to.lattice().dimensions),
        finer_(to.lattice().level > from.lattice().level) {}

  Seam Make() const {
    std::vector<Target> targets;
    const Territory& territory = to_.territory();
    (finer_ ? territory.from_coarser : territory.from_finer)
        .ForEachSpan([&](int y, int z, Span span) {
          for (int x = span.begin; x < span.end; ++x) {
            if (const CellId id = to_.IdOf({x, y, z}); id != 0) targets.push_back({{x, y, z}, id});
          }
        });
    tbb::parallel_for(size_t{0}, targets.size(), [&](size_t i) { FindCube(targets[i]); });
    tbb::parallel_sort(targets, [](const Target& a, const Target& b) { return a.key() < b.key(); });
    return Pack(targets);
  }

 private:
  int corners() const { return 1 << dimensions_; }

  CellId CornerOf(const Int3& cube, int corner) const {
    return from_.IdOf(Neighbour(from_.lattice(), cube, {corner & 1, corner >> 1 & 1, corner >> 2}));
  }

  template <class F>
  bool AllCorners(const Int3& cube, const F& holds) const {
    for (int corner = 0; corner < corners(); ++corner) {
      if (!holds(CornerOf(cube, corner))) return false;
    }
    return true;
  }

  void FindCube(Target& target) const {
    const Vec3 point = to_.lattice().Center(target.cell);
    // From the cube's middle: a quarter, or zero.
    Vec3 off_middle = from_.lattice().Coordinates(point);
    for (int axis = 0; axis < dimensions_; ++axis) {
      target.cube[axis] = static_cast<int>(std::floor(off_middle[axis]));
      off_middle[axis] = std::round(4 * (off_middle[axis] - target.cube[axis] - 0.5)) / 4;
      if (off_middle[axis] > 0) target.place |= 1 << axis;
    }
    const auto is_open = [&](CellId id) { return from_.Owns(id) && from_.ThinLinksOf(id).empty(); };
    if (AllCorners(target.cube, is_open) || FindAtWall(point, off_middle, target)) {
      target.source = CornerOf(target.cube, 0);
    }
  }

  // The nearest cube that is all in sight, from which the flow is carried on; or else one cell.
  bool FindAtWall(const Vec3& point, const Vec3& off_middle, Target& target) const {
    std::vector<Nearby> seen = sight_.CellsAround(point);
    std::erase_if(seen, [&](const Nearby& cell) { return !from_.Owns(cell.id); });
    if (seen.empty()) return false;
    const auto is_seen = [&](CellId id) { return std::ranges::contains(seen, id, &Nearby::id); };
    const Int3 own = target.cube;
    double least = kEndless;
    for (int direction = 0; direction < kDirections; ++direction) {
      const Int3 shift = StepOf(direction);
      const Int3 cube = {own[0] - shift[0], own[1] - shift[1], own[2] - shift[2]};
      const double distance = Norm(Vec3::From(shift) + off_middle);
      if (distance >= least || (dimensions_ == 2 && shift[2] != 0)) continue;
      if (!AllCorners(cube, is_seen)) continue;
      least = distance;
      target.cube = cube;
      target.shift = shift;
    }
    if (least < kEndless) return true;
    const auto distance = [](const Nearby& cell) {
      return std::round(16 * Dot(cell.offset, cell.offset));
    };
    target.cube = from_.CellOf(std::ranges::min(seen, {}, distance).id);
    target.collapsed = true;
    return true;
  }

  Seam Pack(const std::vector<Target>& targets) const {
    Seam seam;
    seam.corners = corners();
    seam.targets = finer_ ? corners() : 1;
    const int rows = seam.corners + seam.targets;
    int lane = kTileCells - 1;
    const auto at = [&](int row) -> CellId& {
      return seam.cells[seam.cells.size() - (rows - row) * kTileCells + lane];
    };
    const Target* last = nullptr;
    for (const Target& target : targets) {
      if (target.source == 0) {
        seam.orphans.push_back(target.cell);
        continue;
      }
      if (last == nullptr || last->key() != target.key() || at(seam.corners + target.place) != 0) {
        lane = (lane + 1) % kTileCells;
        if (lane == 0) {
          seam.cells.resize(seam.cells.size() + rows * kTileCells);
          seam.shifts.resize(seam.shifts.size() + 3 * kTileCells);
        }
        for (int corner = 0; corner < seam.corners; ++corner) {
          at(corner) = CornerOf(target.cube, target.collapsed ? 0 : corner);
        }
        for (int axis = 0; axis < 3; ++axis) {
          seam.shifts[seam.shifts.size() - (3 - axis) * kTileCells + lane] =
              static_cast<float>(target.shift[axis]);
        }
      }
      at(seam.corners + target.place) = target.id;
      last = &target;
    }
    return seam;
  }

  const Grid& from_;
  const Sight& sight_;
  const Grid& to_;
  int dimensions_;
  bool finer_;
};

}  // namespace

Seam MakeSeam(const Grid& from, const Sight& sight, const Grid& to) {
  return SeamMaker(from, sight, to).Make();
}

}  // namespace cumulo
