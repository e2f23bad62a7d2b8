#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Fluid that is drawn back in would bring kinetic energy from nowhere. It meets the traction
// (u.n) u instead, as if it came from rest (after Braack and Mucha 2014). A change in the outer
// cell's momentum gives its own size as normal traction, and a sixth as tangential traction.
template <class R, int kWords>
CUMULO_INLINE void SlowBackflow(const Patch& patch, Values<R, kWords>& outer) {
  const Vector<R> normal = {R(patch.normal[0]), R(patch.normal[1]), R(patch.normal[2])};
  const R outflow = Dot(normal, {outer[kMomentum], outer[kMomentum + 1], outer[kMomentum + 2]});
  const R inflow = AtLeast(R(-patch.backflow_guard) * outflow, R(0));
  const R kept_along = AtLeast(Fma(R(-6), inflow, R(1)), R(0));
  const R kept_across = R(1) - inflow;
  Unroll<3>([&](auto axis) {
    const R across = outflow * normal[axis];
    R& momentum = outer[kMomentum + axis];
    momentum = Fma(kept_along, momentum - across, kept_across * across);
  });
}

// A pressure outlet: populations come from a copy of the cell, one cell further out, whose density
// puts the wanted pressure on the face.
//
// The correction adds the pressure of a plane sound wave that carries the net outflow of all open
// faces. That lets the start-up wave leave, and is zero in an incompressible flow.
template <class Model, class R>
CUMULO_INLINE Cube<R> ReturnFromOutlet(const CutCells<Model, R>& cells,
                                       const Relaxation& relaxation) {
  const Patch& patch = cells.patch;
  auto outer = cells.state;
  Unroll<Model::kWords - 4>([&](auto i) { outer[4 + i] *= R(patch.viscous_share); });
  const R wanted(patch.excess_density + cells.correction);
  outer[kDensity] = Fma(wanted - outer[kDensity], R(patch.inverse_distance), outer[kDensity]);
  SlowBackflow(patch, outer);

  const Cube<R> sent = ToPopulations(Model::Collide(outer, relaxation));
  Cube<R> returned;
  ForEachLink([&](auto out, auto back, float /*weight*/) { returned[out] = sent[back]; });
  return returned;
}

}  // namespace cumulo
