#pragma once

#include "worker/kernels/collision/cumulant.h"
#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

// One step of every fluid cell, with no regard for boundaries: each back end marches through a run
// and its one-cell rim, collides, and streams axis by axis. An item is a run.
struct Sweep {
  static constexpr char kName[] = "sweep";
  static constexpr int kGrain = 1;
  static constexpr bool kStartsEarly = true;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  const float* in;
  float* out;

  Relaxation relaxation;
  BodyForce force;
  Clock clock;
  // Whether it may run beside the launch before it, which must start early itself.
  bool beside_previous;
};

// Whether the model's state needs anything from the line (i, j) along z.
template <class Model>
constexpr bool KeepsLine(int i, int j) {
  for (int word = 0; word < Model::kWords; ++word) {
    if (Model::MomentOf(word) / 3 == 3 * i + j) return true;
  }
  return false;
}

// The raw moments that the model's state is made from.
template <class Model, class R>
CUMULO_INLINE State<Model, R> Keep(const Cube<R>& moments) {
  State<Model, R> kept;
  Unroll<Model::kWords>([&](auto word) { kept[word] = moments[Model::MomentOf(word)]; });
  return kept;
}

// The state to store, from the raw moments that streaming brought.
template <class Model, class R>
CUMULO_INLINE State<Model, R> Settle(const State<Model, R>& raw, const Vector<float>& kick) {
  State<Model, R> state = Model::FromRaw(raw);
  AddMomentum(state, kick, 1);
  return state;
}

// The inverse of Settle.
template <class Model, class R>
CUMULO_INLINE State<Model, R> Unsettle(State<Model, R> state, const Vector<float>& kick) {
  AddMomentum(state, kick, -1);
  return Model::ToRaw(state);
}

// Streams one line along an axis that is marched through. It takes the moments of cell n, and
// leaves those of cell n - 1, which are complete now. `resting` carries a population from cell
// n - 1 to the next call, and `rising` one from cell n - 2 to the call after that.
template <int kAxis, class R>
CUMULO_INLINE void March(Cube<R>& h, int a, int b, R& resting, R& rising) {
  Split<kAxis>(h, a, b);
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  const R new_resting = rest;
  const R new_rising = up;
  rest = resting;
  up = rising;
  resting = new_resting;
  rising = new_rising;
  Merge<kAxis>(h, a, b);
}

}  // namespace cumulo
