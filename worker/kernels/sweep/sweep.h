#pragma once

#include "worker/kernels/collision/models.h"
#include "worker/kernels/scalar/transport.h"

namespace cumulo {

// The cells with cut links, in one word of the fluid mask, and the first one's place among them
// all.
struct alignas(8) CutWord {
  uint32_t bits;
  uint32_t first;
};

// What the sweep brings a cell with cut links is far from equilibrium, and FP16 would round it by
// more than the wall's stress. So in mixed precision it leaves those cells' later words here too.
struct UnroundedWords {
  const CutWord* cut = nullptr;
  // A row of `cells` values for each later word.
  float* values = nullptr;
  int64_t cells = 0;

  CUMULO_INLINE float* Of(int word) const { return values + (word - kConservedWords) * cells; }
  template <int kWords>
  CUMULO_INLINE void Keep(uint32_t place, const Values<float, kWords>& state) const {
    Unroll<kWords - kConservedWords>(
        [&](auto i) { Of(kConservedWords + i)[place] = state[kConservedWords + i]; });
  }
};

// One step of every fluid cell, with no regard for boundaries: each back end marches through a run
// and its one-cell rim, collides, and streams axis by axis. An item is a run.
struct Sweep {
  static constexpr char kName[] = "sweep";
  static constexpr int kGrain = 1;
  static constexpr bool kStartsEarly = true;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView in;
  StateView out;
  UnroundedWords unrounded;
  Relaxation relaxation;
  BodyForce force;
  Clock clock;
  // Whether it may run beside the launch before it, which must start early itself.
  bool beside_previous;
  // Only in a SweepScalar. Cells that are marked, by id, have been limited already.
  ScalarView scalar = {};
  const uint8_t* limited = nullptr;
};

// The same step of a scalar, whose next state is `out`. It collides the flow again, from `in`.
struct SweepScalar : Sweep {
  static constexpr char kName[] = "sweep_scalar";
};

// What a sweep is compiled for.
template <class CollisionModel, Precision kPrecision, bool kPlainRelaxation>
struct SweepKind {
  using Model = CollisionModel;
  using Scalar = std::conditional_t<kPrecision == Precision::kDouble, double, float>;
  static constexpr StateFormat kFormat = {Model::kWords, kPrecision};
  static constexpr int kUnits = kFormat.units();
  static constexpr bool kMixed = kPrecision == Precision::kMixed;
  static constexpr bool kPlain = kPlainRelaxation;
  // Whether a second copy for Relaxation::plain() is worth its time to compile.
  static constexpr bool kHasPlain = kPrecision != Precision::kDouble && Model::kWords < kDirections;
  using Plain = SweepKind<Model, kPrecision, kHasPlain>;
  static constexpr bool kCarried = false;
  using FlowModel = Model;
};

// That of a scalar. Unless the flow is known to have the usual format, each cell asks for it.
template <class Number, bool kUsualFormat, bool kPlainRelaxation = false>
struct ScalarKind {
  using Model = Carried;
  using Scalar = Number;
  // The largest of the flows that it serves.
  using FlowModel = std::conditional_t<kUsualFormat, Cumulant, Cumulant4>;
  static constexpr StateFormat kFormat = {FlowModel::kWords};
  static constexpr int kUnits = Model::kWords;
  static constexpr bool kMixed = false, kCarried = true;
  static constexpr bool kUsual = kUsualFormat, kPlain = kPlainRelaxation;
  using Plain = ScalarKind<Number, kUsual, kUsual>;
};

// A scalar's 27 raw moments after the collision, in a flow whose model is known.
template <class Model, bool kPlain, class R>
CUMULO_INLINE Cube<R> CollideScalar(const Sweep& sweep, const Conserved<R>& words,
                                    const State<Model, R>& flow, const Gradients<R>& gradients,
                                    const R& limited) {
  const ScalarLaw& law = sweep.scalar.law;
  R diffusivity(law.diffusivity);
  if constexpr (!kPlain) {
    diffusivity =
        Fma(R(law.eddy_share),
            EddyViscosity(sweep.relaxation, StressOf(flow), gradients.eddy_viscosity), diffusivity);
  }
  const auto cell = ScalarCell<R>::Of(words, flow, sweep.force, diffusivity);
  return Carry(Collide<Model, kPlain>(flow, sweep.relaxation, gradients), cell,
               Fma(limited, R(ScalarLaw::kOpen), law.Room(cell.value)));
}

// The same in any flow, which it loads.
template <class Lanes, class Cells, class R>
CUMULO_INLINE Cube<R> LoadAndCollideScalar(const Sweep& sweep, Cells cells,
                                           const Conserved<R>& words, const Gradients<R>& gradients,
                                           const R& limited) {
  return WithModel(sweep.in.format, [&]<class Model>(Model) {
    return CollideScalar<Model, false>(
        sweep, words, LoadState<Model::kWords, Lanes>(sweep.in, cells), gradients, limited);
  });
}

// Calls use(the SweepKind that serves any relaxation).
template <class F>
void WithSweepKind(const StateFormat& format, const F& use) {
  WithModel(format, [&]<class Model>(Model) {
    if (format.precision == Precision::kMixed)
      return use(SweepKind<Model, Precision::kMixed, false>{});
    if (format.precision == Precision::kDouble)
      return use(SweepKind<Model, Precision::kDouble, false>{});
    return use(SweepKind<Model, Precision::kSingle, false>{});
  });
}

// The momentum that a sweep adds to what it stores.
template <class Kind>
CUMULO_INLINE Vector<float> KickOf(const Sweep& sweep) {
  return Kind::kCarried ? Vector<float>::Zero() : sweep.force.Kick(sweep.clock);
}

// Whether the model's state needs anything from the line (i, j) along z.
template <class Model>
constexpr bool KeepsLine(int i, int j) {
  for (int word = 0; word < Model::kWords; ++word) {
    if (MomentOf(word) / 3 == 3 * i + j) return true;
  }
  return false;
}

// The state to store, from the raw moments that streaming brought.
template <class Model, class R>
CUMULO_INLINE State<Model, R> Settle(const State<Model, R>& raw, const Vector<float>& kick) {
  State<Model, R> state = Model::FromRaw(raw);
  AddMomentum(state, kick, 1);
  return state;
}

// A settled state, with some more raw moments.
template <class Model, class R>
CUMULO_INLINE State<Model, R> AddRaw(State<Model, R> state, const State<Model, R>& more,
                                     const Vector<float>& kick) {
  AddMomentum(state, kick, -1);
  State<Model, R> raw = Model::ToRaw(state);
  Unroll<Model::kWords>([&](auto word) { raw[word] += more[word]; });
  return Settle<Model>(raw, kick);
}

// Streams one line along an axis that is marched through. It takes the moments of cell n, and
// leaves those of cell n - 1, which are complete now, doubled as by Merge. `sum` is what that cell
// has so far. The populations that rise from cells n - 2 and n - 1 take turns in two places.
template <int kAxis, class R>
CUMULO_INLINE void March(Cube<R>& h, int a, int b, R& sum, R& rose_earlier, const R& rose_last) {
  Split<kAxis>(h, a, b);
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  R& down = h[OnLine(kAxis, a, b, 2)];
  const R whole = Fma(R(0.5), down, sum);
  const R arrived = rose_earlier;
  sum = Fma(R(0.5), rose_last, rest);
  rose_earlier = up;
  rest = whole;
  up = arrived - down;
  down = Fma(R(-2. / 3), whole, arrived + down);
}

}  // namespace cumulo
