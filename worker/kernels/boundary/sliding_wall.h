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

// Sums over a cell's cut links, each with its weight w and direction c.
template <class R>
struct LinkSums {
  // Of w, w c and w c c.
  R weight = R(1e-20F);
  Vector<R> lean = Vector<R>::Zero();
  Symmetric<R> spread = Symmetric<R>::Zero();
  // Of a value for each link, alone and times c.
  R mass = R(0);
  Vector<R> momentum = Vector<R>::Zero();

  // Both are zero for a link that is not cut.
  template <int kDirection>
  CUMULO_INLINE void Add(const R& w, const R& value) {
    weight += w;
    mass += value;
    AddAlong<kDirection>(w, lean);
    AddAlong<kDirection>(value, momentum);
    Unroll<6>([&](auto i) {
      constexpr int kProduct =
          Speed(kDirection, RowOfEntry(i.value)) * Speed(kDirection, ColumnOfEntry(i.value));
      if constexpr (kProduct != 0) spread[i] = kProduct > 0 ? spread[i] + w : spread[i] - w;
    });
  }
};

// How far the log law can hold, from 0 to 1. It cannot at an edge, which the flow must leave; where
// the flow is at more than 30 to 45 degrees to the wall; or where it nears the speed of sound.
template <class R>
CUMULO_INLINE R Attachment(const CutCells<R>& cells, const R& along, const R& across) {
  const R steepness = across * across * Inverse(Fma(along, along, R(1e-20F)));
  const R least = AtMost(Fma(R(-1.5), steepness, R(1.5)), Fma(R(-20), along, R(5)));
  return Select(cells.distance > R(0), AtMost(AtLeast(least, R(0)), R(1)), R(0));
}

// The equilibrium of the flow along a wall, at the middle of each link. On the grid's steps, the
// links carry a hundred times the friction's momentum in and out. With each cell's own speed in
// place of the link's, what is left over would be as large as the friction.
template <class R>
class WallStream {
 public:
  // The shear rate, which the cell's stress tells, counts up to `most_shear`.
  CUMULO_INLINE WallStream(const CutCells<R>& cells, const Vector<R>& velocity, const R& most_shear)
      : normal_(cells.normal),
        velocity_(velocity),
        own_(ToPopulations(Expand(Unstressed(cells.state[kDensity], velocity)))) {
    const Vector<R> stress = Across(Times(StressOf(cells.state), normal_), normal_);
    const R most = most_shear * Inverse(Sqrt(Dot(stress, stress)) + R(1e-20F));
    shear_ = Plus(Vector<R>::Zero(), -AtMost(R(3) * cells.shear_rate, most), stress);
    work_ = Dot(velocity_, shear_);
  }

  // The population that leaves along a link or, if kWay is -1, that comes back.
  template <int kOut, int kWay>
  CUMULO_INLINE R At() const {
    const R change = Fma(Along<kOut>(shear_), Fma(R(3), Along<kOut>(velocity_), R(kWay)), -work_);
    return Fma(R(1.5 * Weight(kOut)) * Along<kOut>(normal_), change,
               own_[kWay > 0 ? kOut : Opposite(kOut)]);
  }

 private:
  Vector<R> normal_, velocity_, shear_;
  R work_;
  Cube<R> own_;
};

// The flow must leave an edge, so there is no slip across one. Along it the wall glides, at the
// speed that adds `momentum` to what the links return. It never overtakes the fluid, whose speed
// over the wall is `most`, and so adds no energy.
template <class R>
CUMULO_INLINE void GlideAlongEdge(const CutCells<R>& cells, const R& momentum, const R& most,
                                  Cube<R>& returned) {
  const auto change = [&](auto out, auto weight) {
    return R(-6 * weight) * Along<out.value>(cells.edge) * Inverse(R(1) + cells.fraction[out]);
  };
  R response(-1e-9F);
  ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
    response += cells.IfCut(out, change(out, weight) * Along<out.value>(cells.edge));
  });
  const R speed =
      AtMost(AtLeast(momentum * Inverse(response), AtMost(most, R(0))), AtLeast(most, R(0)));
  ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
    returned[out] = Fma(speed, change(out, weight), returned[out]);
  });
}

// A wall with the friction of its law, at any orientation: free slip, a slip length, or the log
// law. `no_slip` counts for the share that the law leaves.
//
// The links return the stream along the wall, which is all that a uniform flow needs on the grid's
// steps. Of what leaves beyond that stream, the mass comes back evenly, and the rest is dropped.
// Then the wall slides at the speed for which the links exchange just the law's stress (after
// Asmuth et al. 2021).
//
// On a step, that sliding pumps mass, and the returned mass pushes along the wall. Cancelling that
// push too gives the exact stress, but is stable only where viscosity is resolved. Elsewhere the
// sliding is made to pump nothing and the push is left, so that the wall adds no energy.
template <class R>
CUMULO_INLINE Cube<R> ReturnFromSlidingWall(const CutCells<R>& cells, const BodyForce& force,
                                            Cube<R> no_slip) {
  const Vector<R> surface = cells.SurfaceVelocity();
  const auto over_wall = [&](const Vector<R>& momentum) {
    return Plus(Plus(momentum, R(-0.5), Spread<R>(force.mean)), R(-1), surface);
  };
  const Vector<R> relative = over_wall(MomentumOf(cells.state));
  const Vector<R> slip = Across(relative, cells.normal);
  const Vector<R> outer_slip = Across(over_wall(cells.outer_momentum), cells.normal);
  Friction<R> friction =
      FrictionOf(cells.patch.law, slip, Select(cells.distance > R(0), cells.distance, R(0.5)),
                 outer_slip, AtLeast(cells.outer_distance, R(1e-3F)));
  R most_shear(0);
  const R edge_share = friction.share;
  if (cells.patch.law.kind != WallLaw::kSlipLength) {
    const R along = Sqrt(AtLeast(Dot(slip, slip), Dot(outer_slip, outer_slip)));
    friction.share *= Attachment(cells, along, Dot(relative, cells.normal));
    // The log law's, a cell from the wall. With more, the stream would gain energy from the stress
    // that a neighbouring no-slip cell leaves.
    most_shear = R(1 / WallLaw::kKarman) * Sqrt(friction.drag * Sqrt(Dot(slip, slip)));
  }
  const WallStream<R> stream(cells, Plus(surface, R(1), slip), most_shear);

  // A shear stress s shows on a link as 18 w (c.s) |c.n|.
  const Vector<R> stress = Plus(Vector<R>::Zero(), R(-18) * friction.drag, slip);
  const auto stress_on = [&](auto out, auto weight) {
    return R(weight) * Along<out.value>(cells.normal) * Along<out.value>(stress);
  };
  LinkSums<R> sums;
  ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
    const R beyond = Fma(R(-0.5), stress_on(out, weight),
                         cells.leaving[out] - stream.template At<out.value, 1>());
    sums.template Add<out.value>(cells.IfCut(out, R(weight)), cells.IfCut(out, beyond));
  });

  const float loose = 1 - cells.patch.viscous_share;
  const R per_weight = Inverse(sums.weight);
  const R density = sums.mass * per_weight;
  Unroll<6>([&](auto i) {
    sums.spread[i] -=
        R(loose) * per_weight * sums.lean[RowOfEntry(i)] * sums.lean[ColumnOfEntry(i)];
  });
  const Vector<R> sliding = SolveAlongWall(
      sums.spread, cells.normal, Plus(sums.momentum, R(1 - 2 * loose) * density, sums.lean));
  const R even = Fma(R(loose) * per_weight, Dot(sums.lean, sliding), density + R(cells.correction));
  // The momentum along an edge that sliding would add to the links, as the moving fluid sees it.
  const R gliding = Dot(Plus(surface, R(1), relative), cells.edge);
  R relief(0);
  ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
    const R slid = Fma(R(weight), even - Along<out.value>(sliding),
                       Fma(R(0.5), stress_on(out, weight), stream.template At<out.value, -1>()));
    relief += cells.IfCut(out, (slid - no_slip[out]) * (Along<out.value>(cells.edge) + gliding));
    no_slip[out] = Fma(friction.share, slid - no_slip[out], no_slip[out]);
  });
  if (cells.any_edge)
    GlideAlongEdge(cells, edge_share * relief, Dot(relative, cells.edge), no_slip);
  return no_slip;
}

}  // namespace cumulo
