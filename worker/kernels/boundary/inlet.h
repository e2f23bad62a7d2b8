#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// A velocity inlet. Bounce-back carries the viscous stress that a laminar duct needs, but is
// unstable on coarse grids. The damped part is an equilibrium, whose density is chosen so that
// each cell takes in the same mass as by bounce-back. So the flow rate is exact at any mix.
template <class R>
CUMULO_INLINE Cube<R> ReturnFromInlet(const CutCells<R>& cells) {
  const Cube<R> settled =
      ToPopulations(Expand(Unstressed(cells.state[kDensity], cells.SurfaceVelocity())));

  Cube<R> returned;
  R missing(0);
  R weights(1e-20F);
  const float share = cells.patch.viscous_share;
  ForEachLink<R>([&](auto out, auto back, auto weight) {
    const R bounced = Fma(R(-6 * weight * cells.factor), cells.link_speed[out], cells.leaving[out]);
    const R gap = bounced - settled[back];
    returned[out] = Fma(R(share), gap, settled[back]);
    missing += cells.IfCut(out, gap);
    weights += cells.IfCut(out, R(weight));
  });
  const R density = Fma(R(1 - share) * missing, Inverse(weights), R(cells.correction));
  ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
    returned[out] = Fma(R(weight), density, returned[out]);
  });
  return returned;
}

}  // namespace cumulo
