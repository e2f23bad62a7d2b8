#pragma once

#include "worker/kernels/forcing/push.h"

namespace cumulo {

// The Darcy-Forchheimer law. Along each principal axis, half of the force on a momentum j is
// -(linear + quadratic |j|) j.
struct PorousLaw {
  // Of Newton's method, which only an anisotropic medium needs.
  static constexpr int kIterations = 3;

  Values<Vector<float>, 3> axes;
  Vector<float> linear, quadratic;

  // Half of the force, at the momentum that this half leaves. So any resistance is stable. `share`
  // is the part of each cell that the medium fills.
  template <class R>
  CUMULO_INLINE Vector<R> HalfDrag(const Vector<R>& momentum, const R& share) const {
    Vector<R> along;
    Unroll<3>([&](auto i) { along[i] = Dot(Spread<R>(axes[i]), momentum); });
    const Vector<R> a = Scaled(share, Spread<R>(linear));
    const Vector<R> b = Scaled(share, Spread<R>(quadratic));
    const R size = Dot(quadratic, quadratic) > 0 ? SizeLeft(along, a, b) : R(0);
    auto drag = Vector<R>::Zero();
    Unroll<3>([&](auto i) {
      const R rate = Fma(b[i], size, a[i]);
      drag = Plus(drag, -along[i] * rate * Inverse(R(1) + rate), Spread<R>(axes[i]));
    });
    return drag;
  }

  // The s that is the length of the vector of along / (1 + a + b s).
  template <class R>
  static CUMULO_INLINE R SizeLeft(const Vector<R>& along, const Vector<R>& a, const Vector<R>& b) {
    // This is exact in an isotropic medium, and for flow along a principal axis.
    const R whole = Sqrt(Dot(along, along));
    Vector<R> left;
    Unroll<3>([&](auto i) {
      const R half = Fma(R(0.5), a[i], R(0.5));
      left[i] = along[i] * Inverse(half + Sqrt(Fma(half, half, b[i] * whole)));
    });
    R size = Sqrt(Dot(left, left));
    for (int iteration = 0; iteration < kIterations; ++iteration) {
      R slope(0);
      Unroll<3>([&](auto i) {
        const R kept = Inverse(Fma(b[i], size, R(1) + a[i]));
        left[i] = along[i] * kept;
        slope = Fma(left[i] * left[i], b[i] * kept, slope);
      });
      const R square = Dot(left, left);
      size = Fma(size, slope, square) * Inverse(Sqrt(square) + slope + R(1e-30F));
    }
    return size;
  }
};

}  // namespace cumulo
