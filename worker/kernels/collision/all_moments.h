#pragma once

#include "worker/kernels/collision/cumulant.h"

namespace cumulo {

// The collisions that need all 27 moments: BGK, TRT and MRT, which differ only in their rates, and
// the cumulant collision at a single rate. The equilibrium is the product of one for each axis. The
// later words are the raw moments' distance from it, over the density.
struct AllMoments {
  static constexpr int kWords = kDirections;
  static constexpr bool kCorrectsAdvection = false;

  template <bool kPlain, class R>
  static CUMULO_INLINE Cube<R> Collide(Values<R, kWords> s, const Relaxation& relaxation,
                                       const R& rate, const Vector<R>& /*advection*/) {
    if (relaxation.single_rate_cumulants) return CollideCumulants(s, rate);
    const R bulk = relaxation.bulk_follows ? rate : relaxation.bulk_rate.As<R>();
    const R swell = R(1. / 3) * (rate - bulk) * (s[kStress] + s[kStress + 1] + s[kStress + 2]);
    Unroll<3>([&](auto i) {
      s[kStress + i] = Fma(R(1) - rate, s[kStress + i], swell);
      s[kStress + 3 + i] *= R(1) - rate;
    });

    const R time = Inverse(rate);
    // FP32 may round the viscosity to nothing.
    const R per_lag = Inverse(AtLeast(time - R(0.5), R(1e-8)));
    Values<R, 4> kept;
    Unroll<4>([&](auto i) {
      const Relaxation::Time& own = relaxation.higher[i];
      kept[i] = R(1) - Inverse(Fma(own.magic.As<R>(), per_lag,
                                   Fma(own.follows.As<R>(), time, own.fixed.As<R>())));
    });
    Unroll<kWords - kBaseWords>([&](auto i) {
      constexpr int kOrder = OrderOf(MomentOf(kBaseWords + i.value));
      s[kBaseWords + i] *= kept[kOrder - 3];
    });
    return InCube(ToRaw(s));
  }

  template <class R>
  static CUMULO_INLINE Values<R, kWords> FromRaw(Values<R, kWords> s) {
    const R inverse = Inverse(R(1) + s[kDensity]);
    ForEachLaterWord(s, [&](R& word, const R& settled) { word = Fma(word, inverse, -settled); });
    return s;
  }

  template <class R>
  static CUMULO_INLINE Values<R, kWords> ToRaw(Values<R, kWords> s) {
    const R density = R(1) + s[kDensity];
    ForEachLaterWord(s, [&](R& word, const R& settled) { word = density * (word + settled); });
    return s;
  }

 private:
  // Calls visit(word, its equilibrium over the density).
  template <class R, class F>
  static CUMULO_INLINE void ForEachLaterWord(Values<R, kWords>& s, const F& visit) {
    const Vector<R> u = MeanOf(s);
    const auto settled =
        MomentsOf<kWords, 1, 1>(R(1), InCube(Conserved<R>{R(0), u[0], u[1], u[2]}));
    Unroll<kWords - kConservedWords>([&](auto i) {
      visit(s[kConservedWords + i], settled[kMomentOf<kConservedWords + i.value>]);
    });
  }

  template <class R>
  static CUMULO_INLINE Cube<R> CollideCumulants(const Values<R, kWords>& moments, const R& rate) {
    Values<R, kWords> s = StoredCumulants<kWords>::FromRaw(ToRaw(moments));
    RelaxStress<false>(s, rate, rate);
    Unroll<kWords - kBaseWords>([&](auto i) { s[kBaseWords + i] *= R(1) - rate; });
    return AboutRest<false>(MomentsOf<kWords, 2, 6>(R(1) + s[kDensity], InCube(s)), s);
  }
};

}  // namespace cumulo
