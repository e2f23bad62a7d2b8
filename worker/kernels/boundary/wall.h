#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// Single-node interpolated bounce-back (Geier et al. 2015), for a wall at any distance. The even
// part of the earlier population comes from the stored state, which avoids the usual pole at a
// shear rate of 1. The rule leaks mass, so the patch's net leak is returned, spread evenly.
template <class Model, class R>
class WallRule {
 public:
  CUMULO_INLINE WallRule(const CutCells<Model, R>& cells, const BodyForce& force)
      : cells_(cells), force_(force.mean), before_(ToPopulations(Model::Expand(cells.state))) {}

  template <int kOut>
  CUMULO_INLINE R Returned() const {
    constexpr int kBack = Opposite(kOut);
    constexpr auto kWeight = static_cast<float>(Weight(kOut));
    const R& q = cells_.fraction[kOut];
    const R& out = cells_.leaving[kOut];
    const R& back = cells_.leaving[kBack];
    const R earlier = R(0.5) * ((out - back) + (before_[kOut] + before_[kBack]));
    // With this term, fluid that a force presses against the wall stays at rest.
    const R pressed(3 * kWeight * Along<kOut>(force_));
    const R at_rest = Fma(q, out + back + pressed - earlier, earlier);
    const R moving = Fma(R(-6 * kWeight), cells_.link_speed[kOut], at_rest);
    return Fma(moving, Inverse(R(1) + q), R(kWeight * cells_.correction));
  }

 private:
  const CutCells<Model, R>& cells_;
  Vector<float> force_;
  Cube<R> before_;
};

}  // namespace cumulo
