#pragma once

#include "worker/kernels/boundary/patch.h"
#include "worker/kernels/boundary/rule.h"
#include "worker/kernels/collision/models.h"

// A link is cut if it meets a surface. A patch's cells are packed into tiles, and a tile's values
// into rows of one value a cell.

namespace cumulo {

inline constexpr int kTileCells = 32;
// In place of a fraction, an outlet's link tells whether its population is for the next cell along
// the face or, if there is none, for its own.
inline constexpr float kPassedLink = 0.5;
inline constexpr float kKeptLink = 1;

// A link's fluid part is stored in 16 bits, in these units.
inline constexpr float kFractionUnits = 0x1p15F;

// A bit for each direction that moves.
inline constexpr uint32_t kAllLinks = (1U << kDirections) - 2;

// Cells of one patch.
struct alignas(16) PatchTile {
  Rule rule;
  // Whether the data holds velocities, and whether DriveInlets writes them each step.
  bool moving : 1;
  bool driven : 1;
  // Whether what leaves along the links follows what returns, in as many rows again. Links with
  // fluid at their far end need that, and so do scalars.
  bool thin : 1;
  // Whether each population returns to the cell that it left. The tile's rows in the buffer of
  // returned values then hold the moments that they bring, one for each word of the state.
  bool summed : 1;
  // Whether another level owns the surface at its cells, so that they count in no sum.
  bool overlap : 1;
  // Whether a sliding wall may have edges.
  bool edged : 1;
  uint16_t patch;
  // A bit for each direction in which any of the cells has a link. Unless they are summed, each has
  // one row in that buffer, from `first_row` on.
  uint32_t directions;
  uint32_t first_row;
  // A slip tile has no data.
  uint32_t first_data_row;
};

// The rows of a tile's data.
struct DataRows {
  // The position from the lattice's middle (3).
  static constexpr int kPosition = 0;
  // For each direction, half a row: the part of the link that is fluid, or 0 where it is not cut.
  static constexpr int kFractions = 3;

  constexpr DataRows(const PatchTile& tile, int directions)
      : normal(kFractions + (directions + 1) / 2),
        motion(normal + (tile.rule != Rule::kSlidingWall ? 0
                         : tile.edged                    ? 9
                                                         : 6)),
        in_motion(3 + directions) {}

  // Of a sliding wall: the normal into the fluid (3); the cell's distance from the wall, which is 0
  // at an edge that the log law must leave alone; and the law's outer cell, as distance and id. If
  // it is edged, also the direction of the cell's edge, or zero (3).
  int normal;
  // If moving: the surface's velocity (3), and for each direction its product with the link. If
  // driven, the same again for each mode.
  int motion;
  int in_motion;
};

using Fraction [[gnu::may_alias]] = uint16_t;

// Calls visit(direction, row) for each bit of `directions`, counting rows from 0.
template <class F>
CUMULO_INLINE void ForEachRow(uint32_t directions, const F& visit) {
  int row = 0;
  Unroll<kDirections - 1>([&](auto i) {
    if ((directions >> (i + 1) & 1) != 0) visit(std::integral_constant<int, i.value + 1>{}, row++);
  });
}

// Calls visit(direction, its opposite, their weight) for the 26 directions that move.
template <class R, class F>
CUMULO_INLINE void ForEachLink(const F& visit) {
  Unroll<kDirections - 1>([&](auto i) {
    constexpr int kOut = i.value + 1;
    constexpr auto kWeight = static_cast<ScalarOf<R>>(Weight(kOut));
    visit(std::integral_constant<int, kOut>{}, std::integral_constant<int, Opposite(kOut)>{},
          kWeight);
  });
}

// The product of a direction with a vector.
template <int kDirection, class R>
CUMULO_INLINE R Along(const Vector<R>& v) {
  // Minus zero is the one that a compiler may drop from a sum.
  R sum(-0.F);
  Unroll<3>([&](auto axis) {
    if constexpr (Speed(kDirection, axis.value) != 0) {
      sum = Speed(kDirection, axis) > 0 ? sum + v[axis] : sum - v[axis];
    }
  });
  return sum;
}

// Adds a value times a direction to a vector.
template <int kDirection, class R>
CUMULO_INLINE void AddAlong(const R& value, Vector<R>& v) {
  Unroll<3>([&](auto axis) {
    if constexpr (Speed(kDirection, axis.value) != 0) {
      v[axis] = Speed(kDirection, axis) > 0 ? v[axis] + value : v[axis] - value;
    }
  });
}

// What a rule knows of the cells of a tile. From this it tells, for each direction, the population
// that comes back along the link. It does so for links that are not cut too, which is quicker than
// asking.
template <class R>
struct CutCells {
  Patch patch;
  Base<R> state;
  // With any eddy viscosity.
  R shear_rate;
  // The populations after the collision.
  Cube<R> leaving;
  Cube<R> fraction;
  // These are still to be multiplied by `factor`.
  Cube<R> link_speed;
  Vector<R> velocity;
  // As in PatchState.
  float factor;
  float correction;
  Vector<R> normal, edge;
  // Whether any of the cells may have an edge.
  bool any_edge;
  R distance;
  Vector<R> outer_momentum;
  R outer_distance;

  CUMULO_INLINE R IfCut(int direction, const R& value) const {
    return Select(fraction[direction] > R(0), value, R(0));
  }
  CUMULO_INLINE Vector<R> SurfaceVelocity() const {
    return {R(factor) * velocity[0], R(factor) * velocity[1], R(factor) * velocity[2]};
  }
};

}  // namespace cumulo
