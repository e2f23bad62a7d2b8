#pragma once

#include "worker/kernels/boundary/wall.h"

namespace cumulo {

// What a link's population loses for each unit of the wall's speed along it.
template <int kOut, class R>
CUMULO_INLINE R Give(const CutCells<R>& cells) {
  return R(6 * Weight(kOut)) * Inverse(R(1) + cells.fraction[kOut]);
}

// A pressure on a plane at any angle, which the flow crosses at right angles. It is a wall that
// gives way along its normal, in each cell at the speed for which the links exchange that pressure.
// Fluid that is drawn back in loses twice its dynamic pressure.
template <class R>
CUMULO_INLINE Cube<R> ReturnFromOpening(const CutCells<R>& cells, const BodyForce& force) {
  const Vector<R> normal = Spread<R>(cells.patch.normal);
  const R inflow =
      AtLeast(R(-cells.patch.backflow_guard) * Dot(normal, MomentumOf(cells.state)), R(0));
  const R density_gap = Fma(R(-3) * inflow, inflow, R(cells.correction) - cells.state[kDensity]);
  // The shear stress tells how the speed changes across the plane.
  const Vector<R> shear = Across(Times(StressOf(cells.state), normal), normal);
  const Vector<R> gradient =
      Plus(Vector<R>::Zero(), R(-3 * cells.patch.viscous_share) * cells.shear_rate, shear);

  const Cube<R> before = ToPopulations(Expand(cells.state));
  Cube<R> returned;
  R excess(0);
  R response(1e-6F);
  ForEachLink<R>([&](auto out, auto back, auto weight) {
    constexpr int kOut = out.value;
    const R outward(Along<kOut>(cells.patch.normal));
    const R earlier = before[out] + before[back];
    returned[out] =
        Bounce<kOut>(cells, earlier, outward * cells.fraction[out] * Along<kOut>(gradient), force);
    const R own = R(0.5) * (earlier + cells.leaving[out] + cells.leaving[back]);
    const R gap = Fma(R(-2 * weight), density_gap, cells.leaving[out] + returned[out] - own);
    excess += cells.IfCut(out, outward * gap);
    response += cells.IfCut(out, outward * outward * Give<kOut>(cells));
  });
  const R speed = excess * Inverse(response);
  ForEachLink<R>([&](auto out, auto /*back*/, auto /*weight*/) {
    returned[out] = Fma(R(-Along<out.value>(cells.patch.normal)) * speed, Give<out.value>(cells),
                        returned[out]);
  });
  return returned;
}

}  // namespace cumulo
