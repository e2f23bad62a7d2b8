#pragma once

#include <cmath>
#include <concepts>

#include "worker/kernels/inline.h"

// The physics is written over a number type R: a scalar, or a SIMD vector whose library supplies
// `fma` and `select` by argument-dependent lookup.

namespace cumulo {

template <class R>
struct Number {
  using Scalar = typename R::value_type;
};
template <std::floating_point R>
struct Number<R> {
  using Scalar = R;
};
// The type of one lane.
template <class R>
using ScalarOf = typename Number<R>::Scalar;

// A number that the host worked out, which a kernel of either precision reads without converting.
struct Constant {
  float rounded = 0;
  double exact = 0;

  static constexpr Constant Of(double value) { return {static_cast<float>(value), value}; }
  template <class R>
  CUMULO_INLINE R As() const {
    if constexpr (std::is_same_v<ScalarOf<R>, double>) return R(exact);
    return R(rounded);
  }
};

// a * b + c. The compilers are told not to fuse anything else.
template <class R>
CUMULO_INLINE R Fma(const R& a, const R& b, const R& c) {
  using std::fma;
  return fma(a, b, c);
}

template <class R>
CUMULO_INLINE R Inverse(const R& x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<R, float>) {
    float inverse;  // One instruction, and within one unit in the last place.
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    return inverse;
  }
#endif
  return R(1) / x;
}

template <class Mask, class R>
CUMULO_INLINE R Select(const Mask& condition, const R& yes, const R& no) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return condition ? yes : no;
  } else {
    return select(condition, yes, no);
  }
}

// If `value` is NaN, so is the result.
template <class R>
CUMULO_INLINE R AtLeast(const R& value, const R& floor) {
  return Select(value < floor, floor, value);
}

template <class R>
CUMULO_INLINE R AtMost(const R& value, const R& ceiling) {
  return Select(value > ceiling, ceiling, value);
}

template <class R>
CUMULO_INLINE R Abs(const R& x) {
  using std::abs;
  return abs(x);
}

template <class R>
CUMULO_INLINE R Sqrt(const R& x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<R, float>) {
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
  }
#endif
  using std::sqrt;
  return sqrt(x);
}

// To about 1e-6, which is all that the GPU's own instructions give.
template <class R>
CUMULO_INLINE R QuickLog(const R& x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  using std::log;
  return log(x);
#endif
}
template <class R>
CUMULO_INLINE R QuickCos(const R& x) {
#ifdef __CUDA_ARCH__
  return __cosf(x);
#else
  using std::cos;
  return cos(x);
#endif
}

// A fixed number of values, held in registers.
template <class R, int kSize>
struct Values {
  R at[kSize];

  CUMULO_INLINE R& operator[](int i) { return at[i]; }
  CUMULO_INLINE const R& operator[](int i) const { return at[i]; }

  static CUMULO_INLINE Values Zero() {
    Values zero;
    Unroll<kSize>([&](auto i) { zero[i] = R(0); });
    return zero;
  }
};

// The first values in another number type, with zeros for any that are missing.
template <class To, int kCount, class From, int kSize>
CUMULO_INLINE Values<To, kCount> Convert(const Values<From, kSize>& from) {
  auto to = Values<To, kCount>::Zero();
  Unroll<(kCount < kSize ? kCount : kSize)>([&](auto i) { to[i] = static_cast<To>(from[i]); });
  return to;
}

template <class R>
using Vector = Values<R, 3>;

template <class R>
CUMULO_INLINE R Dot(const Vector<R>& a, const Vector<R>& b) {
  return Fma(a[0], b[0], Fma(a[1], b[1], a[2] * b[2]));
}

// a + times * b.
template <class R>
CUMULO_INLINE Vector<R> Plus(const Vector<R>& a, const R& times, const Vector<R>& b) {
  return {Fma(times, b[0], a[0]), Fma(times, b[1], a[1]), Fma(times, b[2], a[2])};
}

template <class R>
CUMULO_INLINE Vector<R> Scaled(const R& factor, const Vector<R>& v) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

// The part of a vector that is normal to a unit vector.
template <class R>
CUMULO_INLINE Vector<R> Across(const Vector<R>& v, const Vector<R>& unit) {
  return Plus(v, -Dot(v, unit), unit);
}

template <class R>
CUMULO_INLINE Vector<R> Cross(const Vector<R>& a, const Vector<R>& b) {
  return {Fma(a[1], b[2], -(a[2] * b[1])), Fma(a[2], b[0], -(a[0] * b[2])),
          Fma(a[0], b[1], -(a[1] * b[0]))};
}

// The same vector in every lane.
template <class R>
CUMULO_INLINE Vector<R> Spread(const Vector<float>& v) {
  return {R(v[0]), R(v[1]), R(v[2])};
}

// A symmetric matrix, as xx, yy, zz, xy, xz and yz.
template <class R>
using Symmetric = Values<R, 6>;

constexpr int RowOfEntry(int entry) { return entry < 3 ? entry : entry / 5; }
constexpr int ColumnOfEntry(int entry) { return entry < 3 ? entry : entry == 3 ? 1 : 2; }

// The sum of the products of the entries.
template <class R>
CUMULO_INLINE R Contract(const Symmetric<R>& a, const Symmetric<R>& b) {
  return Fma(R(2), Dot<R>({a[3], a[4], a[5]}, {b[3], b[4], b[5]}),
             Dot<R>({a[0], a[1], a[2]}, {b[0], b[1], b[2]}));
}

template <class R>
CUMULO_INLINE Symmetric<R> Traceless(Symmetric<R> m) {
  const R trace = m[0] + m[1] + m[2];
  Unroll<3>([&](auto i) { m[i] = Fma(R(-1. / 3), trace, m[i]); });
  return m;
}

template <class R>
CUMULO_INLINE Vector<R> Times(const Symmetric<R>& m, const Vector<R>& v) {
  return {Dot<R>({m[0], m[3], m[4]}, v), Dot<R>({m[3], m[1], m[5]}, v),
          Dot<R>({m[4], m[5], m[2]}, v)};
}

}  // namespace cumulo
