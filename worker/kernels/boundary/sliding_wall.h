#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// The v at right angles to `normal` for which m v and `wanted` agree along the wall. A cell with
// one or two links cannot push in every direction, which the small shift allows for.
template <class R>
CUMULO_INLINE Vector<R> SolveAlongWall(const Symmetric<R>& m, const Vector<R>& normal,
                                       const Vector<R>& wanted) {
  // An orthonormal pair (Duff et al. 2017).
  const R sign = Select(normal[2] < R(0), R(-1), R(1));
  const R scale = -Inverse(sign + normal[2]);
  const R mixed = normal[0] * normal[1] * scale;
  const Vector<R> s = {Fma(sign * normal[0] * normal[0], scale, R(1)), sign * mixed,
                       -sign * normal[0]};
  const Vector<R> t = {mixed, Fma(normal[1] * normal[1], scale, sign), -normal[1]};

  R ss = Dot(s, Times(m, s));
  R tt = Dot(t, Times(m, t));
  const R st = Dot(s, Times(m, t));
  const R weakest = Fma(ss, tt, -(st * st)) * Inverse(ss + tt + R(1e-12F));
  const R shift = AtLeast(Fma(R(2e-4F), m[0] + m[1] + m[2], R(1e-9F)) - weakest, R(0));
  ss += shift;
  tt += shift;
  const R inverse = Inverse(Fma(ss, tt, -(st * st)));
  const R along_s = Dot(s, wanted) * inverse;
  const R along_t = Dot(t, wanted) * inverse;
  const Vector<R> part = Plus(Vector<R>::Zero(), Fma(tt, along_s, -(st * along_t)), s);
  return Plus(part, Fma(ss, along_t, -(st * along_s)), t);
}

// Adds a value times c c to a matrix, for the direction c.
template <int kDirection, class R>
CUMULO_INLINE void AddOuter(const R& value, Symmetric<R>& m) {
  Unroll<6>([&](auto i) {
    constexpr int kRow = i.value < 3 ? i.value : i.value / 5;
    constexpr int kColumn = i.value < 3 ? i.value : i.value == 3 ? 1 : 2;
    constexpr int kProduct = Speed(kDirection, kRow) * Speed(kDirection, kColumn);
    if constexpr (kProduct != 0) m[i] = kProduct > 0 ? m[i] + value : m[i] - value;
  });
}

// A wall with the friction of its law, at any orientation: free slip, a slip length, or the log
// law. `no_slip` counts for the share that the law leaves.
//
// The links return the stream along the wall, which is all that a uniform flow needs on the grid's
// steps. Of what leaves beyond that stream, the mass comes back evenly, and the rest is dropped,
// which keeps the rule stable. Then the wall slides at the speed for which the links exchange just
// the law's stress (after Asmuth et al. 2021).
template <class Model, class R>
CUMULO_INLINE Cube<R> ReturnFromSlidingWall(const CutCells<Model, R>& cells, const BodyForce& force,
                                            Cube<R> no_slip) {
  const Vector<R> surface = cells.SurfaceVelocity();
  const Vector<R> fluid = Plus(MomentumOf(cells.state), R(-0.5), Spread<R>(force.mean));
  const Vector<R> slip = Across(Plus(fluid, R(-1), surface), cells.normal);
  const Friction<R> friction = FrictionOf(cells.patch.law, Sqrt(Dot(slip, slip)), cells.distance);
  const Cube<R> stream = ToPopulations(
      Model::Expand(Unstressed<Model>(cells.state[kDensity], Plus(surface, R(1), slip))));

  R mass(0);
  R weights(1e-20F);
  auto excess = Vector<R>::Zero();
  auto lean = Vector<R>::Zero();
  auto response = Symmetric<R>::Zero();
  ForEachLink([&](auto out, auto /*back*/, float weight) {
    constexpr int kOut = out.value;
    const R cut_weight = cells.IfCut(out, R(weight));
    const R beyond = cells.IfCut(out, cells.leaving[out] - stream[out]);
    mass += beyond;
    weights += cut_weight;
    // A shear stress s shows on a link as 18 w (c.s) |c.n|.
    const R stress = R(18) * friction.drag * Along<kOut>(cells.normal) * Along<kOut>(slip);
    AddAlong<kOut>(Fma(cut_weight, stress, beyond), excess);
    AddAlong<kOut>(cut_weight, lean);
    AddOuter<kOut>(cut_weight, response);
  });
  const R density = mass * Inverse(weights);
  const Vector<R> sliding = SolveAlongWall(response, cells.normal, Plus(excess, density, lean));
  ForEachLink([&](auto out, auto back, float weight) {
    const R slid =
        Fma(R(weight), density + R(cells.correction) - Along<out.value>(sliding), stream[back]);
    no_slip[out] = Fma(friction.share, slid - no_slip[out], no_slip[out]);
  });
  return no_slip;
}

}  // namespace cumulo
