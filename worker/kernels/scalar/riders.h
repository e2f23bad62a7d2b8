#pragma once

#include "worker/kernels/lattice/storage.h"

namespace cumulo {

// A scalar, as the kernels that change the flow in place see it.
struct Rider {
  StateView state;
  // Its buoyancy: the acceleration for each unit of its value above `neutral`.
  Vector<float> lift;
  float neutral;
};

// The scalars of one state of the flow. The list is on the device.
struct Riders {
  const Rider* list = nullptr;
  int count = 0;

  // What is added to the fluid has the cell's values. It gained some momentum, and then `change`.
  template <class Lanes, class R>
  CUMULO_INLINE void Follow(typename Lanes::Places cells, const R& excess_density,
                            const Vector<R>& earlier, const Conserved<R>& change) const {
    for (int i = 0; i < count; ++i) {
      Conserved<R> words = LoadConserved<Lanes>(list[i].state, cells);
      const R value = words[kDensity] * Inverse(R(1) + excess_density);
      Conserved<R> own;
      Unroll<3>([&](auto axis) { words[kMomentum + axis] += value * earlier[axis]; });
      Unroll<kConservedWords>([&](auto word) { own[word] = value * change[word]; });
      AddConserved<Lanes>(list[i].state, cells, words, own);
    }
  }

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE Vector<R> AddBuoyancy(Vector<R> acceleration, const StateView& flow,
                                      typename Lanes::Places cells) const {
    for (int i = 0; i < count; ++i) {
      const Rider rider = list[i];
      if (Dot(rider.lift, rider.lift) == 0) continue;
      const R excess =
          Fma(LoadConserved<Lanes>(rider.state, cells)[kDensity],
              Inverse(R(1) + LoadConserved<Lanes>(flow, cells)[kDensity]), R(-rider.neutral));
      acceleration = Plus(acceleration, excess, Spread<R>(rider.lift));
    }
    return acceleration;
  }
};

// For measurements: the flow in a cell, with a scalar's value in place of the excess density unless
// `scalar` is empty.
template <class Lanes>
CUMULO_INLINE Flow<float> FlowAt(const StateView& state, const BodyForce& force,
                                 const StateView& scalar, CellId cell) {
  Flow<float> flow = FlowAt<Lanes>(state, force, cell);
  if (scalar.data == nullptr) return flow;
  flow.excess_density =
      WordsAt<kConservedWords, Lanes>(scalar, cell)[kDensity] / (1 + flow.excess_density);
  return flow;
}

}  // namespace cumulo
