#pragma once

#include "worker/kernels/boundary/links.h"

namespace cumulo {

// A pressure outlet: populations come from a copy of the cell, one cell further out, whose density
// puts the wanted pressure on the face.
//
// The correction adds the pressure of a plane sound wave that carries the net outflow of all open
// faces. That lets the start-up wave leave, and is zero in an incompressible flow.
template <class Model, class R>
class OutletRule {
 public:
  CUMULO_INLINE explicit OutletRule(const CutCells<Model, R>& cells) {
    const Patch& patch = cells.patch;
    auto ghost = cells.state;
    Unroll<Model::kWords - 4>([&](auto i) { ghost[4 + i] *= R(patch.viscous_share); });

    // The straight link tells where the face is.
    R distance(0.5);
    ForEachDirection(cells.directions, [&](auto out, int /*row*/) {
      distance = AtLeast(cells.fraction[out], distance);
    });
    const R wanted(patch.excess_density + cells.correction);
    ghost[kDensity] = Fma(wanted - ghost[kDensity], Inverse(distance), ghost[kDensity]);

    SlowBackflow(patch, ghost);
    ghost_ = ToPopulations(Model::Collide(ghost, cells.relaxation));
  }

  template <int kOut>
  CUMULO_INLINE R Returned() const {
    return ghost_[Opposite(kOut)];
  }

 private:
  // Fluid that is drawn back in would bring kinetic energy from nowhere. It meets the traction
  // (u.n) u instead, as if it came from rest (after Braack and Mucha 2014). A change in the copy's
  // momentum gives its own size as normal traction, and a sixth as tangential traction.
  static CUMULO_INLINE void SlowBackflow(const Patch& patch, State<Model, R>& ghost) {
    const Vector<R> normal = {R(patch.normal[0]), R(patch.normal[1]), R(patch.normal[2])};
    const R outflow = Dot(normal, {ghost[kMomentum], ghost[kMomentum + 1], ghost[kMomentum + 2]});
    const R inflow = AtLeast(R(-patch.backflow_guard) * outflow, R(0));
    const R kept_along = AtLeast(Fma(R(-6), inflow, R(1)), R(0));
    const R kept_across = R(1) - inflow;
    Unroll<3>([&](auto axis) {
      const R across = outflow * normal[axis];
      R& momentum = ghost[kMomentum + axis];
      momentum = Fma(kept_along, momentum - across, kept_across * across);
    });
  }

  Cube<R> ghost_;
};

}  // namespace cumulo
