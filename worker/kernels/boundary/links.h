#pragma once

#include "worker/kernels/boundary/rule.h"
#include "worker/kernels/collision/cumulant.h"
#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/measure/tally.h"

// A link is cut if it leaves a fluid cell for a solid one or for the outside. A patch is a face or
// a body; its cells are packed into tiles, and a tile's values into rows of one value a cell.

namespace cumulo {

inline constexpr int kTileCells = 32;
// In place of a fraction, an outlet's link tells whether its population is for the next cell along
// the face or, if there is none, for its own.
inline constexpr float kPassedLink = 0.5;
inline constexpr float kKeptLink = 1;

// What is the same for all links of a patch.
struct Patch {
  // The mass that the fluid gains here goes into this account, which `feedback` turns into a
  // density that the links take back in the next step.
  int account = 0;
  float feedback = 0;
  // Inlets: the share of the viscous stress that they pass on. The rest is damped.
  float viscous_share = 0;
  // Inlets: one over the steps that they take to start; 0 starts at once.
  float ramp_rate = 0;
  // Outlets: the density less one, one over the cells' distance from the face, the outward normal,
  // and 1 if flow is not meant to enter.
  float excess_density = 0;
  float inverse_distance = 0;
  Vector<float> normal = {};
  float backflow_guard = 0;
};

// Cells of one patch.
struct alignas(16) PatchTile {
  Rule rule;
  // Whether the data holds velocities.
  bool moving;
  uint16_t patch;
  // A bit for each direction in which any of the cells has a link. Each has one row in the buffer
  // of returned populations, from `first_row` on.
  uint32_t directions;
  uint32_t first_row;
  // The rows of the tile's data, unless it is slip: the position from the lattice's middle (3); for
  // each direction the part of the link that is fluid, or 0 where it is not cut; and if moving,
  // the surface's velocity (3), and for each direction its product with the link.
  uint32_t first_data_row;
};

// Calls visit(direction, row) for each bit of `directions`, counting rows from 0.
template <class F>
CUMULO_INLINE void ForEachRow(uint32_t directions, const F& visit) {
  int row = 0;
  Unroll<kDirections - 1>([&](auto i) {
    if ((directions >> (i + 1) & 1) != 0) visit(std::integral_constant<int, i.value + 1>{}, row++);
  });
}

// The product of a direction with a vector.
template <int kDirection, class R>
CUMULO_INLINE R Along(const Vector<R>& v) {
  R sum(0);
  Unroll<3>([&](auto axis) {
    if constexpr (Speed(kDirection, axis.value) != 0) {
      sum = Speed(kDirection, axis) > 0 ? sum + v[axis] : sum - v[axis];
    }
  });
  return sum;
}

// Calls visit(direction, its opposite, their weight) for the 26 directions that move.
template <class F>
CUMULO_INLINE void ForEachLink(const F& visit) {
  Unroll<kDirections - 1>([&](auto i) {
    constexpr int kOut = i.value + 1;
    constexpr auto kWeight = static_cast<float>(Weight(kOut));
    visit(std::integral_constant<int, kOut>{}, std::integral_constant<int, Opposite(kOut)>{},
          kWeight);
  });
}

// What a rule knows of the cells of a tile. From this it tells, for each direction, the population
// that comes back along the link. It does so for links that are not cut too, which is quicker than
// asking.
template <class Model, class R>
struct CutCells {
  Patch patch;
  State<Model, R> state;
  // The populations after the collision.
  Cube<R> leaving;
  Cube<R> fraction;
  Cube<R> link_speed;
  Vector<R> velocity;
  // The density that the patch's account asks for.
  float correction;

  CUMULO_INLINE R IfCut(int direction, const R& value) const {
    return Select(fraction[direction] > R(0), value, R(0));
  }
};

}  // namespace cumulo
