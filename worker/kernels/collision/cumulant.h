#pragma once

#include "worker/kernels/collision/cumulant_transform.h"
#include "worker/kernels/collision/eddy_viscosity.h"

namespace cumulo {

// Relaxes a state's second cumulants, and returns the velocity's derivatives along their own axes
// (Geier, Schoenherr, Pasquali and Krafczyk 2015). kFullBulk promises a bulk rate of 1.
template <bool kFullBulk, class R, int kWords>
CUMULO_INLINE Vector<R> RelaxStress(Values<R, kWords>& s, const R& rate, const R& bulk_rate) {
  const R bulk = kFullBulk ? R(1) : bulk_rate;
  const Vector<R> u = MeanOf(s);
  const R trace = s[kStress] + s[kStress + 1] + s[kStress + 2];
  R gap_y = s[kStress] - s[kStress + 1];
  R gap_z = s[kStress] - s[kStress + 2];
  const R dudx = R(-0.5) * Fma(rate, gap_y + gap_z, bulk * trace);
  const Vector<R> stretch = {dudx, Fma(R(1.5) * rate, gap_y, dudx),
                             Fma(R(1.5) * rate, gap_z, dudx)};

  // The Galilean correction, which makes up for the lattice having c^3 = c.
  Vector<R> error;
  Unroll<3>([&](auto axis) { error[axis] = u[axis] * u[axis] * stretch[axis]; });
  const R kept = R(1) - rate;
  const R galilean = Fma(R(1.5), rate, R(-3));
  gap_y = Fma(kept, gap_y, galilean * (error[0] - error[1]));
  gap_z = Fma(kept, gap_z, galilean * (error[0] - error[2]));
  const R gaps = kFullBulk ? gap_y + gap_z : Fma(R(1) - bulk, trace, gap_y + gap_z);

  s[kStress] = R(1. / 3) * Fma(Fma(R(1.5), bulk, R(-3)), error[0] + error[1] + error[2], gaps);
  s[kStress + 1] = s[kStress] - gap_y;
  s[kStress + 2] = s[kStress] - gap_z;
  Unroll<3>([&](auto i) { s[kStress + 3 + i] *= kept; });
  return stretch;
}

// The collisions that relax all above the second order in one step, so that 27 populations follow
// from ten words. K15 sets the cumulants to zero; the cascaded one sets the central moments to a
// Maxwellian's (Geier, Greiner and Korvink 2006); and the recursive regularised one sets their
// Hermite coefficients to zero (Malaspinas 2015).
struct Cumulant : StoredCumulants<kBaseWords> {
  static constexpr bool kCorrectsAdvection = false;

  // The 27 raw moments after the collision.
  template <bool kPlain, class R>
  static CUMULO_INLINE Cube<R> Collide(Base<R> s, const Relaxation& relaxation, const R& rate,
                                       const Vector<R>& /*advection*/) {
    RelaxStress<kPlain>(s, rate, relaxation.bulk_rate.As<R>());
    Cube<R> h = MomentsOf<kDirections, 2, 2>(R(1) + s[kDensity], InCube(s));
    if (!kPlain && relaxation.closure != Closure::kCumulant) {
      const R share = relaxation.closure == Closure::kCascaded ? R(-1. / 3) : R(0);
      h[At(2, 2, 0)] = share * (h[At(2, 0, 0)] + h[At(0, 2, 0)]);
      h[At(2, 0, 2)] = share * (h[At(2, 0, 0)] + h[At(0, 0, 2)]);
      h[At(0, 2, 2)] = share * (h[At(0, 2, 0)] + h[At(0, 0, 2)]);
      h[At(2, 1, 1)] = share * h[At(0, 1, 1)];
      h[At(1, 2, 1)] = share * h[At(1, 0, 1)];
      h[At(1, 1, 2)] = share * h[At(1, 1, 0)];
      h[At(2, 2, 2)] = share * Fma(share, h[At(0, 0, 2)], h[At(2, 2, 0)]);
    }
    return AboutRest<true>(h, s);
  }
};

}  // namespace cumulo
