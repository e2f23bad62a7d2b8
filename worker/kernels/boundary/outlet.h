#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Fluid that is drawn back in would bring kinetic energy from nowhere. It meets the traction
// (u.n) u instead, as if it came from rest (after Braack and Mucha 2014). A change in the outer
// cell's momentum gives its own size as normal traction, and a sixth as tangential traction. Where
// flow is meant to enter, it does so freely, and at right angles.
template <class R, int kWords>
CUMULO_INLINE void SlowBackflow(const Patch& patch, Values<R, kWords>& outer) {
  const Vector<R> normal = {R(patch.normal[0]), R(patch.normal[1]), R(patch.normal[2])};
  const R outflow = Dot(normal, {outer[kMomentum], outer[kMomentum + 1], outer[kMomentum + 2]});
  const R inflow = AtLeast(R(-patch.backflow_guard) * outflow, R(0));
  const R kept_along = AtLeast(Fma(R(-6), inflow, R(patch.backflow_guard)), R(0));
  const R kept_across = R(1) - inflow;
  Unroll<3>([&](auto axis) {
    const R across = outflow * normal[axis];
    R& momentum = outer[kMomentum + axis];
    momentum = Fma(kept_along, momentum - across, kept_across * across);
  });
}

// A pressure outlet: populations come from a copy of the cell, one cell further out, whose density
// puts the wanted pressure on the face. A slanting population arrives in the next cell along the
// face, as it does at a slip face.
//
// The correction adds the pressure of a plane sound wave that carries the net outflow of all open
// faces. That lets the start-up wave leave, and is zero in an incompressible flow.
template <class Model, class R>
CUMULO_INLINE Cube<R> ReturnFromOutlet(const CutCells<Model, R>& cells,
                                       const Relaxation& relaxation) {
  const Patch& patch = cells.patch;
  auto outer = cells.state;

  const R wanted(patch.excess_density + cells.correction);
  outer[kDensity] = Fma(wanted - outer[kDensity], R(patch.inverse_distance), outer[kDensity]);
  SlowBackflow(patch, outer);

  const Cube<R> sent = ToPopulations(Model::Collide(outer, relaxation));
  Cube<R> returned;
  ForEachLink([&](auto out, auto back, float /*weight*/) {
    R passed_on = sent[Mirrored(out, 2)];
    Unroll<2>([&](auto axis) {
      if (Speed(out, axis) != 0 && patch.normal[axis] != 0) passed_on = sent[Mirrored(out, axis)];
    });
    returned[out] = Select(cells.fraction[out] < R(kKeptLink), passed_on, sent[back]);
  });
  return returned;
}

}  // namespace cumulo
