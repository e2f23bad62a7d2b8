#pragma once

#include <cstdint>

#include "worker/kernels/number.h"

// What a cell stores. Every collision model's state starts with the density less one and the
// momentum, and is all zeros for fluid at rest. Solid and absent cells hold zeros too, so they
// send nothing.
//
// A body force moves a cell's mean velocity and no other cumulant, so it is added to the momentum
// when the state is stored. Only fluid cells are stored, so only they feel it.

namespace cumulo {

inline constexpr int kDensity = 0;
inline constexpr int kMomentum = 1;

template <class Model, class R>
using State = Values<R, Model::kWords>;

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

  template <class Model, class Lanes>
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

template <class Model, class R>
CUMULO_INLINE State<Model, R> Equilibrium(const Flow<R>& flow, const BodyForce& force) {
  auto state = State<Model, R>::Zero();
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

// Fluid with no stress.
template <class Model, class R>
CUMULO_INLINE State<Model, R> Unstressed(const R& excess_density, const Vector<R>& momentum) {
  auto state = State<Model, R>::Zero();
  state[kDensity] = excess_density;
  Unroll<3>([&](auto axis) { state[kMomentum + axis] = momentum[axis]; });
  return state;
}

}  // namespace cumulo
