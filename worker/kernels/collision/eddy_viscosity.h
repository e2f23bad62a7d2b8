#pragma once

#include "worker/kernels/collision/relaxation.h"

// Models for the eddies that are smaller than a cell, which is the filter's width.

namespace cumulo {

// `along[i][j]` is the derivative of component j along axis i.
template <class R>
using Slopes = Values<Vector<R>, 3>;

// The symmetric part of the matrix entry(i, j).
template <class R, class F>
CUMULO_INLINE Symmetric<R> SymmetricPart(const F& entry) {
  Symmetric<R> m;
  Unroll<6>([&](auto i) {
    constexpr int kRow = RowOfEntry(i.value), kColumn = ColumnOfEntry(i.value);
    m[i] = i < 3 ? entry(kRow, kRow) : R(0.5) * (entry(kRow, kColumn) + entry(kColumn, kRow));
  });
  return m;
}

// Keeps a denominator from zero. Gradients this small give no eddy viscosity that matters.
inline constexpr float kTinyGradients = 1e-36F;

// Smagorinsky 1963, over its constant squared.
template <class R>
CUMULO_INLINE R Smagorinsky(const Symmetric<R>& strain) {
  return Sqrt(R(2) * Contract(strain, strain));
}

// Verstappen 2011, over its constant.
template <class R>
CUMULO_INLINE R Qr(const Symmetric<R>& s) {
  const R determinant =
      Dot<R>({s[0], s[3], s[4]}, Cross<R>({s[3], s[1], s[5]}, {s[4], s[5], s[2]}));
  return AtLeast(-determinant, R(0)) * Inverse(Fma(R(0.5), Contract(s, s), R(kTinyGradients)));
}

// Nicoud and Ducros 1999, over its constant squared.
template <class R>
CUMULO_INLINE R Wale(const Slopes<R>& g) {
  const auto strain = SymmetricPart<R>([&](int i, int j) { return g[i][j]; });
  const auto squared = Traceless(
      SymmetricPart<R>([&](int i, int j) { return Dot<R>(g[i], {g[0][j], g[1][j], g[2][j]}); }));
  const R shear = Contract(strain, strain);
  const R swirl = Contract(squared, squared);
  const R root = Sqrt(swirl);
  return root * (swirl * Inverse(Fma(shear * shear, Sqrt(shear),
                                     Fma(swirl, Sqrt(root), R(kTinyGradients)))));
}

// Anisotropic minimum dissipation (Rozema et al. 2015), over its constant.
template <class R>
CUMULO_INLINE R Amd(const Slopes<R>& g) {
  const auto strain = Traceless(SymmetricPart<R>([&](int i, int j) { return g[i][j]; }));
  R production(0);
  R size(kTinyGradients);
  Unroll<3>([&](auto axis) {
    production -= Dot(g[axis], Times(strain, g[axis]));
    size += Dot(g[axis], g[axis]);
  });
  return AtLeast(production, R(0)) * Inverse(size);
}

// The eddy viscosity at a strain with no trace. `given` is that of Gradients.
template <class R>
CUMULO_INLINE R EddyViscosityOfStrain(const Relaxation& relaxation, const Symmetric<R>& strain,
                                      const R& given) {
  if (relaxation.eddies == Eddies::kNone || relaxation.eddies >= Eddies::kWale) return given;
  return R(relaxation.eddy_constant) *
         (relaxation.eddies == Eddies::kQr ? Qr(strain) : Smagorinsky(strain));
}

// The same at a cell's stress.
//
// The other models read the strain from the cell's stress, which holds it times the relaxation time
// that they themselves raise. Both are linear in its size, so that is a quadratic equation.
template <class R>
CUMULO_INLINE R EddyViscosity(const Relaxation& relaxation, const Symmetric<R>& stress,
                              const R& given) {
  if (relaxation.eddies == Eddies::kNone || relaxation.eddies >= Eddies::kWale) return given;
  Symmetric<R> strain = Traceless(stress);
  Unroll<6>([&](auto i) { strain[i] = -strain[i]; });
  const R push = R(3) * EddyViscosityOfStrain(relaxation, strain, given);
  const R time = relaxation.shear_time.As<R>();
  return push * Inverse(time + Sqrt(Fma(R(6), push, time * time)));
}

CUMULO_INLINE float EddyViscosityAt(const Relaxation& relaxation, const Symmetric<float>& stress,
                                    CellId cell) {
  const float* given = relaxation.eddy_viscosity;
  return EddyViscosity(relaxation, stress, given == nullptr ? 0 : given[cell]);
}

// The rate at which a cell's shear stress relaxes.
template <bool kPlain = false, class R>
CUMULO_INLINE R ShearRate(const Relaxation& relaxation, const Symmetric<R>& stress,
                          const R& given) {
  if (kPlain || relaxation.eddies == Eddies::kNone) return relaxation.shear_rate.As<R>();
  return Inverse(
      Fma(R(3), EddyViscosity(relaxation, stress, given), relaxation.shear_time.As<R>()));
}

}  // namespace cumulo
