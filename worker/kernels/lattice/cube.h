#pragma once

#include "worker/kernels/lattice/directions.h"
#include "worker/kernels/number.h"

namespace cumulo {

// All 27 values of a cell, as deviations from fluid at rest. Along each axis the three values are
// either moments in the basis (1, c, c^2 - 1/3) or populations (rest, up, down).
template <class R>
using Cube = Values<R, kDirections>;

constexpr int At(int i, int j, int k) { return 9 * i + 3 * j + k; }

// A moment's place has a digit for its order along each axis.
constexpr int OrderOf(int place) { return Digit(place, 0) + Digit(place, 1) + Digit(place, 2); }

// The place of value `along` on the line (a, b) of an axis; a and b index the other two axes.
constexpr int OnLine(int axis, int a, int b, int along) {
  return axis == 0 ? At(along, a, b) : axis == 1 ? At(a, along, b) : At(a, b, along);
}

// Three moments become three populations.
template <int kAxis, class R>
CUMULO_INLINE void Split(Cube<R>& h, int a, int b) {
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  R& down = h[OnLine(kAxis, a, b, 2)];
  const R mean = Fma(R(1. / 6), rest, R(0.5) * down);
  rest = Fma(R(-2), mean, rest);
  down = Fma(R(-0.5), up, mean);
  up = Fma(R(0.5), up, mean);
}

// Three populations become three moments.
template <int kAxis, class R>
CUMULO_INLINE void Merge(Cube<R>& h, int a, int b) {
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  R& down = h[OnLine(kAxis, a, b, 2)];
  const R moving = up + down;
  up = up - down;
  rest = rest + moving;
  down = Fma(R(-1. / 3), rest, moving);
}

template <int kAxis, class R>
CUMULO_INLINE void Split(Cube<R>& h) {
  Unroll<3, 3>([&](auto a, auto b) { Split<kAxis>(h, a, b); });
}

template <int kAxis, class R>
CUMULO_INLINE void Merge(Cube<R>& h) {
  Unroll<3, 3>([&](auto a, auto b) { Merge<kAxis>(h, a, b); });
}

template <class R>
CUMULO_INLINE Cube<R> ToPopulations(Cube<R> moments) {
  Unroll<3>([&](auto axis) { Split<axis.value>(moments); });
  return moments;
}

template <class R>
CUMULO_INLINE Cube<R> ToMoments(Cube<R> populations) {
  Unroll<3>([&](auto axis) { Merge<axis.value>(populations); });
  return populations;
}

}  // namespace cumulo
