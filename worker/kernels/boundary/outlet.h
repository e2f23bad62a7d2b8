#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Fluid that is drawn back in would bring kinetic energy from nowhere. It meets the traction
// (u.n) u instead, as if it came from the stream outside (after Braack and Mucha 2014). A change in
// the outer cell's momentum gives its own size as normal traction, and a sixth as tangential
// traction. Where flow is meant to enter, it does so freely, and at right angles.
template <class R>
CUMULO_INLINE Vector<R> SlowBackflow(const Patch& patch, const Vector<R>& momentum,
                                     const Vector<R>& stream) {
  const Vector<R> normal = Spread<R>(patch.normal);
  const Vector<R> gap = Plus(momentum, R(-1), stream);
  const R inflow = AtLeast(R(-patch.backflow_guard) * Dot(normal, momentum), R(0));
  const R kept_along = AtLeast(Fma(R(-6), inflow, R(patch.backflow_guard)), R(0));
  return Plus(Plus(stream, kept_along, Across(gap, normal)), (R(1) - inflow) * Dot(gap, normal),
              normal);
}

// A pressure on a face: populations come from a copy of the cell, one cell further out, whose
// density puts that pressure on the face. A slanting population arrives in the next cell along the
// face, as it does at a slip face.
//
// On a far field, the outer cell keeps the sound wave that is on its way out and drops the one on
// its way in, half of which is in its density and half in its momentum.
template <class R>
CUMULO_INLINE Cube<R> ReturnFromOutlet(const CutCells<R>& cells) {
  const Patch& patch = cells.patch;
  const Vector<R> momentum = MomentumOf(cells.state);
  const Vector<R> stream = cells.SurfaceVelocity();
  const R crossing = Dot(Spread<R>(patch.normal), Plus(momentum, R(-1), stream));
  const R wanted = Fma(R(patch.impedance), crossing, R(cells.correction));

  auto outer = cells.state;
  outer[kDensity] = Fma(wanted - outer[kDensity], R(patch.inverse_distance), outer[kDensity]);
  const R kick = R(patch.impedance / 3) * (cells.state[kDensity] - outer[kDensity]);
  const Vector<R> slowed =
      Plus(SlowBackflow(patch, momentum, stream), kick, Spread<R>(patch.normal));
  Unroll<3>([&](auto axis) { outer[kMomentum + axis] = slowed[axis]; });

  const auto unstressed = Unstressed(outer[kDensity], slowed);
  Unroll<kBaseWords>([&](auto word) {
    outer[word] = Fma(R(patch.viscous_share), outer[word] - unstressed[word], unstressed[word]);
  });
  RelaxStress<true>(outer, cells.shear_rate, R(1));
  const Cube<R> sent = ToPopulations(Expand(outer));
  Cube<R> returned;
  ForEachLink<R>([&](auto out, auto back, auto /*weight*/) {
    R passed_on = sent[Mirrored(out, 2)];
    Unroll<2>([&](auto axis) {
      if (Speed(out, axis) != 0 && patch.normal[axis] != 0) passed_on = sent[Mirrored(out, axis)];
    });
    returned[out] = Select(cells.fraction[out] < R(kKeptLink), passed_on, sent[back]);
  });
  return returned;
}

}  // namespace cumulo
