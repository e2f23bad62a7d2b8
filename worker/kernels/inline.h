#pragma once

#include <type_traits>
#include <utility>

// Marks per-cell code, which is compiled for the GPU by nvcc and for the CPU by the host compiler.
#ifdef __CUDACC__
#define CUMULO_INLINE __device__ __forceinline__
#else
#define CUMULO_INLINE inline
#endif

namespace cumulo {

template <class F, int... kIndices>
CUMULO_INLINE void UnrollOver(const F& body, std::integer_sequence<int, kIndices...> /*indices*/) {
  (body(std::integral_constant<int, kIndices>{}), ...);
}

// Calls body(0) ... body(kCount - 1) with compile-time indices, which keeps arrays in registers.
template <int kCount, class F>
CUMULO_INLINE void Unroll(const F& body) {
  UnrollOver(body, std::make_integer_sequence<int, kCount>{});
}

template <int kOuter, int kInner, class F>
CUMULO_INLINE void Unroll(const F& body) {
  Unroll<kOuter>([&](auto i) { Unroll<kInner>([&](auto j) { body(i, j); }); });
}

}  // namespace cumulo
