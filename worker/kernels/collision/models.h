#pragma once

#include "worker/kernels/collision/all_moments.h"
#include "worker/kernels/collision/cumulant4.h"
#include "worker/kernels/lattice/storage.h"

// A model has kWords words in its state, and
//   FromRaw, ToRaw  between the state and the raw moments of MomentOf;
//   Collide         the 27 raw moments after the collision, at a cell's shear rate.

namespace cumulo {

template <int kWords>
using ModelOf =
    std::conditional_t<kWords == Cumulant::kWords, Cumulant,
                       std::conditional_t<kWords == Cumulant4::kWords, Cumulant4, AllMoments>>;

// Returns use(the model that stores this format).
template <class F>
constexpr auto WithModel(const StateFormat& format, const F& use) {
  return WithWords(format, [&](auto words) { return use(ModelOf<words.value>{}); });
}

// kPlain promises Relaxation::plain(), which saves registers.
template <class Model, bool kPlain = false, class R>
CUMULO_INLINE Cube<R> Collide(const State<Model, R>& state, const Relaxation& relaxation,
                              const Gradients<R>& gradients) {
  const R rate = ShearRate<kPlain>(relaxation, StressOf(state), gradients.eddy_viscosity);
  return Model::template Collide<kPlain>(state, relaxation, rate, gradients.advection);
}

}  // namespace cumulo
