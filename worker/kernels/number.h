#pragma once

#include <cmath>

#include "worker/kernels/inline.h"

// The physics is written over a number type R: a scalar, or a SIMD vector whose library supplies
// `fma` and `select` by argument-dependent lookup.

namespace cumulo {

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

template <class R>
using Vector = Values<R, 3>;

template <class R>
CUMULO_INLINE R Dot(const Vector<R>& a, const Vector<R>& b) {
  return Fma(a[0], b[0], Fma(a[1], b[1], a[2] * b[2]));
}

}  // namespace cumulo
