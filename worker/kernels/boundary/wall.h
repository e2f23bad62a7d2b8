#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Single-node interpolated bounce-back (Geier et al. 2015), for a wall at any distance. The even
// part of the earlier population comes from the stored state, which avoids the usual pole at a
// shear rate of 1. The rule leaks mass, so the patch's net leak is returned, spread evenly.
template <class Model, class R>
CUMULO_INLINE Cube<R> ReturnFromWall(const CutCells<Model, R>& cells, const BodyForce& force) {
  const Cube<R> before = ToPopulations(Model::Expand(cells.state));
  Cube<R> returned;
  ForEachLink([&](auto out, auto back, float weight) {
    const R& q = cells.fraction[out];
    const R odd = cells.leaving[out] - cells.leaving[back];
    const R even = cells.leaving[out] + cells.leaving[back];
    const R earlier = R(0.5) * (odd + (before[out] + before[back]));
    // With this term, fluid that a force presses against the wall stays at rest.
    const R pressed(3 * weight * Along<out.value>(force.mean));
    const R at_rest = Fma(q, even + pressed - earlier, earlier);
    const R moving = Fma(R(-6 * weight), cells.link_speed[out], at_rest);
    returned[out] = Fma(moving, Inverse(R(1) + q), R(weight * cells.correction));
  });
  return returned;
}

}  // namespace cumulo
