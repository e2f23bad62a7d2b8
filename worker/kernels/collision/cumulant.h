#pragma once

#include "worker/kernels/lattice/cube.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// What a collision needs to know of the fluid.
struct Relaxation {
  // 1 / (3 viscosity + 1/2).
  float shear_rate;
};

// The cumulant collision K15 (Geier, Schoenherr, Pasquali and Krafczyk 2015). Every rate but the
// shear rate is 1, so all 27 populations follow from density, momentum and the six second
// cumulants, which are stored less their value at rest.
struct Cumulant {
  static constexpr int kWords = 10;
  static constexpr int kXX = 4, kYY = 5, kZZ = 6, kXY = 7, kXZ = 8, kYZ = 9;

  // The raw moment from which each word is made.
  static constexpr int MomentOf(int word) {
    constexpr int kMoments[] = {At(0, 0, 0), At(1, 0, 0), At(0, 1, 0), At(0, 0, 1), At(2, 0, 0),
                                At(0, 2, 0), At(0, 0, 2), At(1, 1, 0), At(1, 0, 1), At(0, 1, 1)};
    return kMoments[word];
  }

  // The 27 raw moments after the collision.
  template <class R>
  static CUMULO_INLINE Cube<R> Collide(Values<R, kWords> s, const Relaxation& relaxation) {
    const Vector<R> u = MeanOf(s);
    const float rate = relaxation.shear_rate;
    R gap_y = s[kXX] - s[kYY];
    R gap_z = s[kXX] - s[kZZ];
    const R dudx = R(-0.5) * Fma(R(rate), gap_y + gap_z, s[kXX] + s[kYY] + s[kZZ]);
    const R dvdy = Fma(R(1.5F * rate), gap_y, dudx);
    const R dwdz = Fma(R(1.5F * rate), gap_z, dudx);

    // The Galilean correction, which makes up for the lattice having c^3 = c.
    const R error_x = u[0] * u[0] * dudx;
    const R error_y = u[1] * u[1] * dvdy;
    const R error_z = u[2] * u[2] * dwdz;
    const R kept(1 - rate);
    const R galilean(1.5F * rate - 3);
    gap_y = Fma(kept, gap_y, galilean * (error_x - error_y));
    gap_z = Fma(kept, gap_z, galilean * (error_x - error_z));

    s[kXX] = R(1. / 3) * Fma(R(-1.5), error_x + error_y + error_z, gap_y + gap_z);
    s[kYY] = s[kXX] - gap_y;
    s[kZZ] = s[kXX] - gap_z;
    Unroll<3>([&](auto i) { s[kXY + i] *= kept; });
    return Expand(s);
  }

  // The 27 raw moments of a state whose cumulants above the second are zero.
  template <class R>
  static CUMULO_INLINE Cube<R> Expand(const Values<R, kWords>& s) {
    Cube<R> h = CentralMoments(s);
    const Vector<R> u = MeanOf(s);
    // Odd central moments are zero, and a compiler may not drop a product with zero by itself.
    Unroll<3, 3>([&](auto i, auto j) {
      constexpr bool kOdd = (i.value + j.value) % 2 == 1;
      Shift<2, kOdd, !kOdd>(h, i, j, u[2]);
    });
    Unroll<3, 3>([&](auto k, auto i) {
      Shift<1, k.value == 0 && i.value == 1, k.value == 0 && i.value != 1>(h, i, k, u[1]);
    });
    Unroll<3, 3>(
        [&](auto k, auto j) { Shift<0, false, k.value == 0 && j.value == 0>(h, j, k, u[0]); });
    Unroll<4>([&](auto word) { h[MomentOf(word)] = s[word]; });
    return h;
  }

  // Less their value at rest. Before the collision they are the strain rate times -2 / (3 rate).
  template <class R>
  static CUMULO_INLINE Symmetric<R> SecondCumulants(const Values<R, kWords>& s) {
    return {s[kXX], s[kYY], s[kZZ], s[kXY], s[kXZ], s[kYZ]};
  }

  // Turns the raw moments of MomentOf into the state.
  template <class R>
  static CUMULO_INLINE Values<R, kWords> FromRaw(Values<R, kWords> s) {
    const R inverse = Inverse(R(1) + s[kDensity]);
    ForEachProduct(MeanOf(s), [&](int word, const R& uu) { s[word] = Fma(s[word], inverse, -uu); });
    return s;
  }

  template <class R>
  static CUMULO_INLINE Values<R, kWords> ToRaw(Values<R, kWords> s) {
    const R density = R(1) + s[kDensity];
    ForEachProduct(MeanOf(s), [&](int word, const R& uu) { s[word] = density * (s[word] + uu); });
    return s;
  }

 private:
  template <class R>
  static CUMULO_INLINE Vector<R> MeanOf(const Values<R, kWords>& s) {
    const R inverse = Inverse(R(1) + s[kDensity]);
    return {s[kMomentum] * inverse, s[kMomentum + 1] * inverse, s[kMomentum + 2] * inverse};
  }

  template <class R, class F>
  static CUMULO_INLINE void ForEachProduct(const Vector<R>& u, const F& visit) {
    Unroll<3>([&](auto axis) { visit(kXX + axis, u[axis] * u[axis]); });
    visit(kXY, u[0] * u[1]);
    visit(kXZ, u[0] * u[2]);
    visit(kYZ, u[1] * u[2]);
  }

  // In the cube's basis they are those of a Gaussian (Isserlis' theorem).
  template <class R>
  static CUMULO_INLINE Cube<R> CentralMoments(const Values<R, kWords>& s) {
    auto h = Cube<R>::Zero();
    const R density = R(1) + s[kDensity];
    h[0] = density;
    Unroll<6>([&](auto i) { h[MomentOf(kXX + i)] = density * s[kXX + i]; });
    const R xy2 = s[kXY] + s[kXY];
    const R xz2 = s[kXZ] + s[kXZ];
    const R yz2 = s[kYZ] + s[kYZ];
    h[At(2, 2, 0)] = Fma(h[At(2, 0, 0)], s[kYY], h[At(1, 1, 0)] * xy2);
    h[At(2, 0, 2)] = Fma(h[At(2, 0, 0)], s[kZZ], h[At(1, 0, 1)] * xz2);
    h[At(0, 2, 2)] = Fma(h[At(0, 2, 0)], s[kZZ], h[At(0, 1, 1)] * yz2);
    h[At(2, 1, 1)] = Fma(h[At(2, 0, 0)], s[kYZ], h[At(1, 1, 0)] * xz2);
    h[At(1, 2, 1)] = Fma(h[At(0, 2, 0)], s[kXZ], h[At(1, 1, 0)] * yz2);
    h[At(1, 1, 2)] = Fma(h[At(0, 0, 2)], s[kXY], h[At(1, 0, 1)] * yz2);
    h[At(2, 2, 2)] = Fma(s[kXX], h[At(0, 2, 2)], Fma(xy2, h[At(1, 1, 2)], xz2 * h[At(1, 2, 1)]));
    return h;
  }

  // Central moments become raw ones along one line, whose even or odd ones may be known zeros.
  template <int kAxis, bool kEvenAreZero, bool kOddIsZero, class R>
  static CUMULO_INLINE void Shift(Cube<R>& h, int a, int b, const R& speed) {
    const R& zeroth = h[OnLine(kAxis, a, b, 0)];
    R& first = h[OnLine(kAxis, a, b, 1)];
    R& second = h[OnLine(kAxis, a, b, 2)];
    if constexpr (kEvenAreZero) {
      second = (speed + speed) * first;
    } else if constexpr (kOddIsZero) {
      first = speed * zeroth;
      second = Fma(speed, first, second);
    } else {
      const R central = first;
      first = Fma(speed, zeroth, central);
      second = Fma(speed, central + first, second);
    }
  }
};

}  // namespace cumulo
