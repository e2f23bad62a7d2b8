#pragma once

#include <cstdint>

#include "common/state_format.h"
#include "worker/kernels/lattice/cube.h"

// What a cell stores. Every collision model's state starts with the density less one, the momentum
// and the second cumulants less their value at rest. Any later words are zero in equilibrium, so
// fluid at rest is all zeros. Solid and absent cells hold zeros too, and so send nothing.
//
// A body force moves a cell's mean velocity and no other word, so it is added to the momentum when
// the state is stored. Only fluid cells are stored, so only they feel it.

namespace cumulo {

inline constexpr int kDensity = 0;
inline constexpr int kMomentum = 1;
// Six words, in the order of a Symmetric.
inline constexpr int kStress = 4;

template <class R>
using Conserved = Values<R, kConservedWords>;
template <class R>
using Base = Values<R, kBaseWords>;
template <class Model, class R>
using State = Values<R, Model::kWords>;

// The raw moment from which each word is made. A model keeps the first kWords.
constexpr int MomentOf(int word) {
  constexpr int kMoments[] = {
      At(0, 0, 0), At(1, 0, 0), At(0, 1, 0), At(0, 0, 1), At(2, 0, 0), At(0, 2, 0), At(0, 0, 2),
      At(1, 1, 0), At(1, 0, 1), At(0, 1, 1), At(1, 2, 0), At(1, 0, 2), At(2, 1, 0), At(0, 1, 2),
      At(2, 0, 1), At(0, 2, 1), At(1, 1, 1), At(2, 2, 0), At(2, 0, 2), At(0, 2, 2), At(2, 1, 1),
      At(1, 2, 1), At(1, 1, 2), At(2, 2, 1), At(2, 1, 2), At(1, 2, 2), At(2, 2, 2)};
  return kMoments[word];
}
template <int kWord>
inline constexpr int kMomentOf = MomentOf(kWord);

// The raw moments that a state is made from.
template <int kWords, class R>
CUMULO_INLINE Values<R, kWords> Keep(const Cube<R>& moments) {
  Values<R, kWords> kept;
  Unroll<kWords>([&](auto word) { kept[word] = moments[kMomentOf<word.value>]; });
  return kept;
}

// The reverse, with zeros for the rest.
template <class R, int kWords>
CUMULO_INLINE Cube<R> InCube(const Values<R, kWords>& words) {
  auto cube = Cube<R>::Zero();
  Unroll<kWords>([&](auto word) { cube[kMomentOf<word.value>] = words[word]; });
  return cube;
}

// The step that a kernel belongs to. A replayed launch keeps its arguments, so the count is
// relative to a word on the device.
struct Clock {
  const int64_t* start = nullptr;
  int64_t offset = 0;

  CUMULO_INLINE int64_t step() const { return *start + offset; }
};

// Moves the clock's start.
struct SetClock {
  static constexpr char kName[] = "set_clock";
  static constexpr int kGrain = 1;
  int64_t items = 1;
  int64_t bytes = sizeof(int64_t);
  int64_t* start;
  int64_t step;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t /*item*/) { *start = step; });
  }
};

// A uniform force on each cell. FP32 would round a small one away, so each step adds a whole
// number of quanta, which is exact, and the fractions add up over the steps.
struct BodyForce {
  Vector<float> mean = {};
  float quantum = 0;
  // Quanta a step, times 2^32.
  Values<int64_t, 3> rate = {};

  // The momentum that this step adds.
  CUMULO_INLINE Vector<float> Kick(const Clock& clock) const {
    auto kick = Vector<float>::Zero();
    if (quantum == 0) return kick;
    const uint64_t step = clock.step();
    Unroll<3>([&](auto axis) {
      const auto carried = static_cast<uint32_t>(step * rate[axis]);
      kick[axis] = quantum * static_cast<float>((carried + rate[axis]) >> 32);
    });
    return kick;
  }
};

template <class R, int kWords>
CUMULO_INLINE void AddMomentum(Values<R, kWords>& state, const Vector<float>& kick, float times) {
  Unroll<3>([&](auto axis) { state[kMomentum + axis] += R(times * kick[axis]); });
}

// The flow in a cell, in lattice units.
template <class R>
struct Flow {
  R excess_density;
  Vector<R> velocity;
};

// The fluid's velocity lies half way through the step's push.
template <class R, int kWords>
CUMULO_INLINE Flow<R> FlowOf(Values<R, kWords> state, const BodyForce& force) {
  AddMomentum(state, force.mean, -0.5F);
  const R inverse = Inverse(R(1) + state[kDensity]);
  Flow<R> flow;
  flow.excess_density = state[kDensity];
  Unroll<3>([&](auto axis) { flow.velocity[axis] = state[kMomentum + axis] * inverse; });
  return flow;
}

template <class R>
CUMULO_INLINE Base<R> Equilibrium(const Flow<R>& flow, const BodyForce& force) {
  auto state = Base<R>::Zero();
  state[kDensity] = flow.excess_density;
  Unroll<3>([&](auto axis) {
    state[kMomentum + axis] = (R(1) + flow.excess_density) * flow.velocity[axis];
  });
  AddMomentum(state, force.mean, 0.5F);
  return state;
}

template <class R, int kWords>
CUMULO_INLINE Vector<R> MomentumOf(const Values<R, kWords>& state) {
  return {state[kMomentum], state[kMomentum + 1], state[kMomentum + 2]};
}

// The momentum over the density.
template <class R, int kWords>
CUMULO_INLINE Vector<R> MeanOf(const Values<R, kWords>& s) {
  const R inverse = Inverse(R(1) + s[kDensity]);
  return {s[kMomentum] * inverse, s[kMomentum + 1] * inverse, s[kMomentum + 2] * inverse};
}

// Before the collision, these cumulants are the strain rate times -2 / (3 shear rate).
template <class R, int kWords>
CUMULO_INLINE Symmetric<R> StressOf(const Values<R, kWords>& s) {
  Symmetric<R> stress;
  Unroll<6>([&](auto i) { stress[i] = s[kStress + i]; });
  return stress;
}

// Fluid with no stress.
template <class R>
CUMULO_INLINE Base<R> Unstressed(const R& excess_density, const Vector<R>& momentum) {
  auto state = Base<R>::Zero();
  state[kDensity] = excess_density;
  Unroll<3>([&](auto axis) { state[kMomentum + axis] = momentum[axis]; });
  return state;
}

}  // namespace cumulo
