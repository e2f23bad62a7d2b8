#pragma once

#include "worker/kernels/lattice/storage.h"
#include "worker/kernels/scalar/riders.h"

// A force that the sweep does not know acts in two halves. The first comes after a step, and leaves
// a state in which every measurement reads the right velocity. The second comes before the next
// step. All numbers are in lattice units.

namespace cumulo {

// What the kernels that push the fluid share.
struct Push {
  StateView state;
  Riders riders;
  // The sweep's.
  BodyForce force;
  // The number of steps that the state has taken.
  Clock clock;
  // The last place of a stored momentum.
  float quantum;
  // Both at once give the same bits as one after the other, unless the state is FP64.
  bool first_half, second_half;

  // A whole number of quanta, which FP32 adds exactly. The threshold runs through the multiples of
  // the golden ratio, so that over a few steps nothing of a small force is lost.
  template <class R>
  CUMULO_INLINE Vector<R> Dithered(const Vector<R>& kick, int half) const {
    const uint32_t turns = static_cast<uint32_t>(2 * clock.step() + half) * 0x9E3779B9U;
    return InQuanta(kick, static_cast<float>(turns >> 8) * 0x1p-24F);
  }
  template <class R>
  CUMULO_INLINE Vector<R> InQuanta(Vector<R> kick, float threshold) const {
    using std::floor;
    Unroll<3>([&](auto axis) {
      kick[axis] = R(quantum) * floor(Fma(kick[axis], R(1 / quantum), R(threshold)));
    });
    return kick;
  }

  // Each half maps the cells' density and momentum to what it adds to the momentum.
  template <class Lanes, class First, class Second>
  CUMULO_INLINE void Apply(typename Lanes::Places cells, const First& first,
                           const Second& second) const {
    using R = typename Lanes::Real;
    Conserved<R> words = LoadConserved<Lanes>(state, cells);
    const auto kick_of = [&](const auto& half) {
      return half(R(1) + words[kDensity], Plus(MomentumOf(words), R(-0.5), Spread<R>(force.mean)));
    };
    // The first is zero unless there are two.
    auto kicks = Values<Vector<R>, 2>{Vector<R>::Zero(), Vector<R>::Zero()};
    if (first_half) kicks[1] = kick_of(first);
    if (first_half && second_half) {
      kicks[0] = kicks[1];
      Unroll<3>([&](auto axis) { words[kMomentum + axis] += kicks[0][axis]; });
    }
    if (second_half) kicks[1] = kick_of(second);
    const Conserved<R> change = {R(0), kicks[1][0], kicks[1][1], kicks[1][2]};
    AddConserved<Lanes>(state, cells, words, change);
    riders.Follow<Lanes>(cells, words[kDensity], kicks[0], change);
  }
};

}  // namespace cumulo
