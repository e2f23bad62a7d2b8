#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Single-node interpolated bounce-back (Geier et al. 2015) off a wall at any distance. `before` is
// the link's two populations ahead of the collision. It comes from the stored state, which avoids
// the usual pole at a shear rate of 1.
template <int kOut, class R>
CUMULO_INLINE R Bounce(const CutCells<R>& cells, const R& before, const R& link_speed,
                       const BodyForce& force) {
  constexpr auto kWeight = static_cast<ScalarOf<R>>(Weight(kOut));
  const R& q = cells.fraction[kOut];
  const R odd = cells.leaving[kOut] - cells.leaving[Opposite(kOut)];
  const R even = cells.leaving[kOut] + cells.leaving[Opposite(kOut)];
  const R earlier = R(0.5) * (odd + before);
  // With this term, fluid that a force presses against the wall stays at rest.
  const R pressed(3 * kWeight * Along<kOut>(Convert<ScalarOf<R>, 3>(force.mean)));
  const R at_rest = Fma(q, even + pressed - earlier, earlier);
  return Fma(R(-6 * kWeight), link_speed, at_rest) * Inverse(R(1) + q);
}

// A no-slip wall. Bouncing leaks mass, so the patch's net leak is returned, spread evenly.
template <class R>
CUMULO_INLINE Cube<R> ReturnFromWall(const CutCells<R>& cells, const BodyForce& force) {
  const Cube<R> before = ToPopulations(Expand(cells.state));
  Cube<R> returned;
  ForEachLink<R>([&](auto out, auto back, auto weight) {
    const R speed = R(cells.factor) * cells.link_speed[out];
    returned[out] = Bounce<out.value>(cells, before[out] + before[back], speed, force) +
                    R(weight * cells.correction);
  });
  return returned;
}

}  // namespace cumulo
