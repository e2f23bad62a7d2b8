#pragma once

#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/number.h"

namespace cumulo {

// What follows from the second moments, in a model that stores no others.
enum class Closure : uint8_t { kCumulant, kCascaded, kRegularized };

// The last two need velocity differences, so FindGradients works them out before the collision.
enum class Eddies : uint8_t { kNone, kSmagorinsky, kQr, kWale, kAmd };

// Of K17. What is kept of the sums and the differences of the third cumulants, and of the mixed
// one; and the fourth cumulants that a normal and a shear strain give.
template <class R>
struct FourthOrderRates {
  R sums, differences, mixed, normal, shear;
};

// What a collision needs to know, in lattice units.
struct Relaxation {
  // 3 viscosity + 1/2, and one over that.
  Constant shear_time;
  Constant shear_rate;
  Constant bulk_rate = Constant::Of(1);
  Closure closure = Closure::kCumulant;

  FourthOrderRates<Constant> fourth_order;
  // One over the size at which K17's third cumulants are relaxed half way to zero.
  float limiter = 0;

  // Of the model with 27 words. A moment of order 3 to 6 has the relaxation time
  //   fixed + follows * shear time + magic / (shear time - 1/2).
  struct Time {
    Constant fixed, follows, magic;
  } higher[4];
  // Whether the trace relaxes like the shear, and whether cumulants relax in place of moments.
  bool bulk_follows = false;
  bool single_rate_cumulants = false;

  Eddies eddies = Eddies::kNone;
  float eddy_constant = 0;
  // FindGradients' results by cell id, or null. The three of `advection` lie `cells` apart.
  float* eddy_viscosity = nullptr;
  float* advection = nullptr;
  int64_t cells = 0;

  constexpr bool plain() const {
    return eddies == Eddies::kNone && advection == nullptr && bulk_rate.exact == 1 &&
           closure == Closure::kCumulant;
  }
};

// What differs from cell to cell beside the state.
template <class R>
struct Gradients {
  R eddy_viscosity = R(0);
  // Along each axis a, d/da (u_a du_a/da).
  Vector<R> advection = Vector<R>::Zero();
};

// `load` takes an array by cell id. kPlain promises Relaxation::plain().
template <class Model, bool kPlain, class R, class F>
CUMULO_INLINE Gradients<R> LoadGradients(const Relaxation& relaxation, const F& load) {
  Gradients<R> found;
  if (kPlain) return found;
  if (relaxation.eddy_viscosity != nullptr) found.eddy_viscosity = load(relaxation.eddy_viscosity);
  if (Model::kCorrectsAdvection && relaxation.advection != nullptr) {
    Unroll<3>([&](auto axis) {
      found.advection[axis] = load(relaxation.advection + axis * relaxation.cells);
    });
  }
  return found;
}

}  // namespace cumulo
