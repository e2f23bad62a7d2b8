#pragma once

#include "worker/kernels/collision/eddy_viscosity.h"
#include "worker/kernels/lattice/level_view.h"

// A scalar rides on the flow's own populations: each carries the cell's value, and a share of its
// diffusive flux in factorised central moments (Yang et al. 2016). So a uniform value stays uniform
// in any flow, and a cell's next value is a mean of those that reach it.
//
// A cell stores its four lowest raw moments: the value times the flow's density and momentum, with
// the flux's moment added to the last three. All numbers are in lattice units.

namespace cumulo {

// A model for the streaming code.
struct Carried {
  static constexpr int kWords = kConservedWords;

  template <class R>
  static CUMULO_INLINE Conserved<R> FromRaw(const Conserved<R>& raw) {
    return raw;
  }
  template <class R>
  static CUMULO_INLINE Conserved<R> ToRaw(const Conserved<R>& state) {
    return state;
  }
};

struct ScalarLaw {
  static constexpr float kOpen = 1e30F;

  float diffusivity = 0;
  // One over the turbulent Prandtl number.
  float eddy_share = 0;
  // The limiter's bounds.
  float lowest = -kOpen, highest = kOpen;

  // To the nearer bound.
  template <class R>
  CUMULO_INLINE R Room(const R& value) const {
    return AtLeast(AtMost(value - R(lowest), R(highest) - value), R(0));
  }
  // A cell's part in mending the total.
  template <class R>
  CUMULO_INLINE R Leeway(const R& value) const {
    return AtMost(Room(value), R(1));
  }
  template <class R>
  CUMULO_INLINE R Bounded(const R& value) const {
    return AtMost(AtLeast(value, R(lowest)), R(highest));
  }
};

struct ScalarView {
  StateView state;
  ScalarLaw law;
};

// A scalar in a cell, before the collision.
template <class R>
struct ScalarCell {
  // `flow` is the flow's state, of at least four words.
  template <int kWords>
  static CUMULO_INLINE ScalarCell Of(const Conserved<R>& words, const Values<R, kWords>& flow,
                                     const BodyForce& force, const R& diffusivity) {
    ScalarCell cell;
    cell.density = R(1) + flow[kDensity];
    cell.inverse_density = Inverse(cell.density);
    cell.diffusivity = diffusivity;
    cell.content = words[kDensity];
    cell.value = cell.content * cell.inverse_density;
    cell.velocity = MeanOf(flow);
    // The sweep has added a uniform force to the flow alone.
    cell.streamed = Plus(MomentumOf(flow), R(-1), Spread<R>(force.mean));
    cell.moment = Plus(MomentumOf(words), -cell.value, cell.streamed);
    return cell;
  }

  CUMULO_INLINE Conserved<R> Words() const {
    const Vector<R> first = Plus(moment, value, streamed);
    return {content, first[0], first[1], first[2]};
  }
  CUMULO_INLINE void Add(const R& more) {
    content += more;
    value = content * inverse_density;
  }
  CUMULO_INLINE void Set(const R& new_value, const Vector<R>& gradient) {
    value = new_value;
    content = density * value;
    moment = Scaled(density * R(-1. / 3) * time(), gradient);
  }

  // The relaxation time, and the share of the moment that the collision leaves.
  CUMULO_INLINE R time() const { return Fma(R(3), diffusivity, R(0.5)); }
  CUMULO_INLINE R kept() const { return Fma(R(3), diffusivity, R(-0.5)) * Inverse(time()); }

  CUMULO_INLINE Vector<R> Gradient() const {
    return Scaled(R(-3) * inverse_density * Inverse(time()), moment);
  }
  CUMULO_INLINE Vector<R> DiffusiveFlux() const {
    return Scaled(-density * diffusivity, Gradient());
  }

  // After the collision, a population along c carries no more than the value plus c times this.
  CUMULO_INLINE Vector<R> Reach() const {
    const R factor = R(3) * inverse_density * kept();
    Vector<R> reach;
    Unroll<3>([&](auto a) { reach[a] = Fma(Abs(velocity[a]), factor, factor) * moment[a]; });
    return reach;
  }

  // The moment after the collision. It is scaled down until no population carries a value out of
  // bounds, which conserves the total and leaves smooth fields alone (after Zhang and Shu 2010).
  CUMULO_INLINE Vector<R> Relaxed(const R& room) const {
    const Vector<R> reach = Reach();
    const R need = Abs(reach[0]) + Abs(reach[1]) + Abs(reach[2]);
    return Scaled(kept() * Select(need > room, room * Inverse(need), R(1)), moment);
  }

  R density, inverse_density;
  // With that of the eddies.
  R diffusivity;
  R content, value;
  // The flow's, after the collision; and its momentum as streaming left it.
  Vector<R> velocity, streamed;
  // The first central moment.
  Vector<R> moment;
};

// The 27 raw moments that carry a relaxed first central moment: its product with the derivative of
// the Maxwellian, which along each axis is (1, u, u^2).
template <class R>
CUMULO_INLINE Cube<R> FluxMoments(const Vector<R>& u, const Vector<R>& relaxed) {
  Cube<R> even, odd;
  even[0] = R(1);
  odd[0] = R(0);
  Unroll<3>([&](auto step) {
    constexpr int kAxis = 2 - step.value;
    constexpr int kStride = kAxis == 2 ? 1 : kAxis == 1 ? 3 : 9;
    Unroll<2 * kStride>([&](auto i) {
      odd[kStride + i] = i == 0 ? relaxed[kAxis] : Fma(u[kAxis], odd[i], relaxed[kAxis] * even[i]);
      even[kStride + i] = i == 0 ? u[kAxis] : u[kAxis] * even[i];
    });
  });
  return odd;
}

// The scalar's 27 raw moments after the collision, from the flow's.
template <class R>
CUMULO_INLINE Cube<R> Carry(const Cube<R>& flow, const ScalarCell<R>& cell, const R& room) {
  Cube<R> h = FluxMoments(cell.velocity, cell.Relaxed(room));
  h[0] = cell.content;
  Unroll<kDirections - 1>([&](auto i) { h[i + 1] = Fma(cell.value, flow[i + 1], h[i + 1]); });
  return h;
}

// `cells` is a CellId, a Row or Places. Lanes compute in the state's precision.
template <class Lanes, class Cells>
CUMULO_INLINE auto LoadScalar(const LevelView& level, const ScalarView& scalar, Cells cells) {
  const auto flow = Lanes::template LoadUnits<kConservedWords>(level.state.data,
                                                               level.state.format.units(), cells);
  using R = std::remove_cvref_t<decltype(flow[0])>;
  R eddies(0);
  if (level.relaxation.eddy_viscosity != nullptr) {
    eddies = LoadByCell<Lanes>(level.relaxation.eddy_viscosity, cells);
  } else if (level.relaxation.eddies != Eddies::kNone) {
    eddies = EddyViscosity(
        level.relaxation,
        WithWords(level.state.format,
                  [&](auto words) {
                    return StressOf(LoadState<words.value, Lanes>(level.state, cells));
                  }),
        eddies);
  }
  return ScalarCell<R>::Of(
      Lanes::template LoadUnits<kConservedWords>(scalar.state.data, kConservedWords, cells), flow,
      level.force, Fma(R(scalar.law.eddy_share), eddies, R(scalar.law.diffusivity)));
}

template <class Lanes, class Cells, class R>
CUMULO_INLINE void StoreScalar(const ScalarView& scalar, Cells cells, const ScalarCell<R>& cell) {
  Lanes::StoreUnits(scalar.state.data, kConservedWords, cells, cell.Words());
}

}  // namespace cumulo
