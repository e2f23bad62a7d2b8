#pragma once

#include <bit>
#include <cstdint>

#include "worker/kernels/number.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

// Two IEEE half-precision numbers in the bits of one float, the first in the lower ones.

namespace cumulo {

#ifdef __CUDACC__

CUMULO_INLINE float PackHalves(float first, float second) {
  const __half2 pair = __floats2half2_rn(first, second);
  return reinterpret_cast<const float&>(pair);
}

CUMULO_INLINE Values<float, 2> UnpackHalves(float bits) {
  const float2 pair = __half22float2(reinterpret_cast<const __half2&>(bits));
  return {pair.x, pair.y};
}

#else

// In integer arithmetic, as SSE4 has no conversion. It rounds to even, and saturates.
template <class R>
struct HalfBits {
  using Bits [[gnu::vector_size(sizeof(R))]] = uint32_t;
  // Of a float: what its exponent has over a half's, and the least normal and the largest half.
  static constexpr uint32_t kBias = 112 << 23, kLeast = 113 << 23, kLargest = 0x477FE000;

  static Bits From(const R& value) {
    const auto bits = std::bit_cast<Bits>(value);
    const Bits whole = bits & 0x7FFFFFFF;
    const Bits size = whole > kLargest ? Bits{} + kLargest : whole;
    // The last place of 0.5 is that of a subnormal half.
    const Bits small = std::bit_cast<Bits>(std::bit_cast<R>(size) + R(0.5F)) - (126 << 23);
    const Bits normal = (size - kBias + 0xFFF + (size >> 13 & 1)) >> 13;
    return (size < kLeast ? small : normal) | (bits >> 16 & 0x8000);
  }

  static R To(const Bits& half) {
    const Bits size = (half & 0x7FFF) << 13;
    const auto small = std::bit_cast<Bits>(std::bit_cast<R>(size + kLeast) - R(0x1p-14F));
    return std::bit_cast<R>((size < 1 << 23 ? small : size + kBias) | (half & 0x8000) << 16);
  }
};

template <class R>
R PackHalves(const R& first, const R& second) {
  return std::bit_cast<R>(HalfBits<R>::From(first) | HalfBits<R>::From(second) << 16);
}

template <class R>
Values<R, 2> UnpackHalves(const R& pair) {
  const auto bits = std::bit_cast<typename HalfBits<R>::Bits>(pair);
  return {HalfBits<R>::To(bits), HalfBits<R>::To(bits >> 16)};
}

#endif

}  // namespace cumulo
