#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// A velocity inlet. Bounce-back carries the viscous stress that a laminar duct needs, but is
// unstable on coarse grids. The damped part is an equilibrium, whose density is chosen so that
// each cell takes in the same mass as by bounce-back. So the flow rate is exact at any mix.
template <class Model, class R>
class InletRule {
 public:
  CUMULO_INLINE InletRule(const CutCells<Model, R>& cells, const Clock& clock)
      : cells_(cells), ramp_(Ramp(cells.patch.ramp_rate, clock)) {
    auto inflow = State<Model, R>::Zero();
    inflow[kDensity] = cells.state[kDensity];
    Unroll<3>([&](auto axis) { inflow[kMomentum + axis] = R(ramp_) * cells.velocity[axis]; });
    settled_ = ToPopulations(Model::Expand(inflow));

    R missing(0);
    R weights(1e-20F);
    ForEachDirection(cells.directions, [&](auto out, int /*row*/) {
      const auto cut = cells.fraction[out] > R(0);
      missing += Select(cut, Bounced<out.value>() - settled_[Opposite(out)], R(0));
      weights += Select(cut, R(Weight(out)), R(0));
    });
    extra_density_ = missing * Inverse(weights);
  }

  template <int kOut>
  CUMULO_INLINE R Returned() const {
    constexpr auto kWeight = static_cast<float>(Weight(kOut));
    const R damped = Fma(R(kWeight), extra_density_, settled_[Opposite(kOut)]);
    const R mixed = Fma(R(cells_.patch.viscous_share), Bounced<kOut>() - damped, damped);
    return mixed + R(kWeight * cells_.correction);
  }

 private:
  // Rises from 0 to 1, with no jump in its first two derivatives.
  static CUMULO_INLINE float Ramp(float rate, const Clock& clock) {
    const float t = rate * (static_cast<float>(clock.step()) + 0.5F);
    return rate == 0 || t >= 1 ? 1 : t * t * t * (10 + t * (6 * t - 15));
  }

  template <int kOut>
  CUMULO_INLINE R Bounced() const {
    constexpr auto kWeight = static_cast<float>(Weight(kOut));
    return Fma(R(-6 * kWeight * ramp_), cells_.link_speed[kOut], cells_.leaving[kOut]);
  }

  const CutCells<Model, R>& cells_;
  float ramp_;
  Cube<R> settled_;
  R extra_density_;
};

}  // namespace cumulo
