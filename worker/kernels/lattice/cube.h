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

// Three moments become three populations, of which the two that move are doubled. That saves an
// operation, and loses no bit.
template <int kAxis, class R>
CUMULO_INLINE void Split(Cube<R>& h, int a, int b) {
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  R& down = h[OnLine(kAxis, a, b, 2)];
  const R moving = Fma(R(1. / 3), rest, down);
  rest = rest - moving;
  down = moving - up;
  up = moving + up;
}

// Three populations become three moments. If those that move are doubled, so are the last two.
template <int kAxis, bool kDoubled = true, class R>
CUMULO_INLINE void Merge(Cube<R>& h, int a, int b) {
  R& rest = h[OnLine(kAxis, a, b, 0)];
  R& up = h[OnLine(kAxis, a, b, 1)];
  R& down = h[OnLine(kAxis, a, b, 2)];
  const R moving = up + down;
  up = up - down;
  rest = kDoubled ? Fma(R(0.5), moving, rest) : rest + moving;
  down = Fma(R(kDoubled ? -2. / 3 : -1. / 3), rest, moving);
}

template <int kAxis, class R>
CUMULO_INLINE void Split(Cube<R>& h) {
  Unroll<3, 3>([&](auto a, auto b) { Split<kAxis>(h, a, b); });
}

template <int kAxis, bool kDoubled = true, class R>
CUMULO_INLINE void Merge(Cube<R>& h) {
  Unroll<3, 3>([&](auto a, auto b) { Merge<kAxis, kDoubled>(h, a, b); });
}

// Undoes the doubling along x and y, and along z if kAxes is 3.
template <int kAxes, class R>
CUMULO_INLINE Cube<R> Undoubled(Cube<R> h) {
  Unroll<kDirections>([&](auto i) {
    constexpr int kTimes = (Digit(i.value, 0) != 0 ? 2 : 1) * (Digit(i.value, 1) != 0 ? 2 : 1) *
                           (Digit(i.value, 2) != 0 && kAxes == 3 ? 2 : 1);
    if constexpr (kTimes > 1) h[i] *= R(1. / kTimes);
  });
  return h;
}

template <class R>
CUMULO_INLINE Cube<R> ToPopulations(Cube<R> moments) {
  Unroll<3>([&](auto axis) { Split<axis.value>(moments); });
  return Undoubled<3>(moments);
}

template <class R>
CUMULO_INLINE Cube<R> ToMoments(Cube<R> populations) {
  Unroll<3>([&](auto axis) { Merge<axis.value, false>(populations); });
  return populations;
}

}  // namespace cumulo
