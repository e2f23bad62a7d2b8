#pragma once

#include "worker/kernels/collision/cumulant.h"

namespace cumulo {

// The rates for which diffusion is of fourth order (Geier, Pasquali and Schoenherr 2017), at shear
// rate w and a bulk rate s of at most 1. One of them turns negative below w = 7/4, so they fade to
// K15's on the way there. The planner keeps the fluid's own viscosity clear of that.
template <class R>
CUMULO_INLINE FourthOrderRates<R> ChooseFourthOrderRates(const R& rate, const R& s) {
  constexpr double kFaded = 1.775, kWhole = 1.825;
  const R w = AtLeast(rate, R(kFaded));
  const R share = AtMost((w - R(kFaded)) * R(1 / (kWhole - kFaded)), R(1));
  const auto line = [&](double a, double b) { return Fma(R(b), w, R(a)); };
  const auto parabola = [&](double a, double b, double c) { return Fma(line(b, c), w, R(a)); };
  const auto kept = [&](const R& above, const R& below) {
    return share * Fma(line(16, -8) * above, Inverse(below), R(1));
  };

  FourthOrderRates<R> rates;
  rates.sums = kept(Fma(s, line(-1, 3), R(-5) * w), Fma(s, parabola(8, -26, 9), w * line(40, -16)));
  rates.differences = kept(Fma(s, line(-7, 3), w), Fma(s, parabola(56, -42, 9), R(-8) * w));
  rates.mixed =
      kept(Fma(s, Fma(s, parabola(6, -33, 18), w * line(54, -39)), R(12) * w * w),
           Fma(s, Fma(s, Fma(w, parabola(280, -234, 45), R(-48)), w * parabola(-432, 460, -90)),
               w * w * line(-96, 16)));
  const R lag = Inverse(w) - R(0.5);
  const R scale = share * lag * Inverse((w - s) * Fma(s, line(2, 3), R(-8) * w));
  rates.normal =
      R(-2. / 3) * scale * Fma(s, Fma(s, parabola(-4, 10, -3), w * line(-12, 2)), R(4) * w * w);
  rates.shear = R(1. / 3) * w * scale *
                Fma(s, Fma(s, parabola(-4, 36, -18), w * line(-64, 36)), R(-4) * w * w);
  return rates;
}

// The cumulant collision K17, which stores the third cumulants too.
struct Cumulant4 : StoredCumulants<kThirdOrderWords> {
  static constexpr bool kCorrectsAdvection = true;

  template <bool kPlain, class R>
  static CUMULO_INLINE Cube<R> Collide(Values<R, kWords> s, const Relaxation& relaxation,
                                       const R& rate, const Vector<R>& advection) {
    const R bulk = relaxation.bulk_rate.As<R>();
    const FourthOrderRates<Constant>& usual = relaxation.fourth_order;
    FourthOrderRates<R> rates = {usual.sums.As<R>(), usual.differences.As<R>(), usual.mixed.As<R>(),
                                 usual.normal.As<R>(), usual.shear.As<R>()};
    if (!kPlain && relaxation.eddies != Eddies::kNone) rates = ChooseFourthOrderRates(rate, bulk);

    const Symmetric<R> stress = StressOf(s);
    const Vector<R> stretch = RelaxStress<kPlain>(s, rate, bulk);
    if (!kPlain && relaxation.advection != nullptr) CorrectAdvection(s, rate, bulk, advection);

    const auto relax = [&](const R& kept, const R& value) {
      return kept * value * Inverse(Fma(R(relaxation.limiter), Abs(value), R(1)));
    };
    Unroll<3>([&](auto axis) {
      R& first = s[kBaseWords + 2 * axis];
      R& second = s[kBaseWords + 2 * axis + 1];
      const R sum = relax(R(0.5) * rates.sums, first + second);
      const R difference = relax(R(0.5) * rates.differences, first - second);
      first = sum + difference;
      second = sum - difference;
    });
    s[kWords - 1] = relax(rates.mixed, s[kWords - 1]);

    Cube<R> cumulants = InCube(s);
    cumulants[At(2, 2, 0)] = rates.normal * (stretch[0] + stretch[1]);
    cumulants[At(2, 0, 2)] = rates.normal * (stretch[0] + stretch[2]);
    cumulants[At(0, 2, 2)] = rates.normal * (stretch[1] + stretch[2]);
    cumulants[At(1, 1, 2)] = rates.shear * stress[3];
    cumulants[At(1, 2, 1)] = rates.shear * stress[4];
    cumulants[At(2, 1, 1)] = rates.shear * stress[5];
    return AboutRest<false>(MomentsOf<kDirections, 2, 4>(R(1) + s[kDensity], cumulants), s);
  }

 private:
  // Cancels the leading error of advection (Geier and Pasquali 2018).
  template <class R>
  static CUMULO_INLINE void CorrectAdvection(Values<R, kWords>& s, const R& rate, const R& bulk,
                                             const Vector<R>& advection) {
    const R time = Inverse(rate);
    const R lag = time - R(0.5);
    const R of_gap = rate * Fma(lag + lag, lag, R(-1. / 6));
    const R of_trace = Fma(R(2) - bulk, time, Fma(R(1. / 3), bulk, R(-1)));
    const R shared = R(1. / 3) * (of_trace - of_gap) * (advection[0] + advection[1] + advection[2]);
    Unroll<3>([&](auto axis) { s[kStress + axis] += Fma(of_gap, advection[axis], shared); });
  }
};

}  // namespace cumulo
