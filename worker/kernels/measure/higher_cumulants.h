#pragma once

#include "worker/kernels/lattice/cube.h"

namespace cumulo {

// A place in a Cube of moments or cumulants has a digit for its order along each axis.
constexpr int OrderOf(int place) { return Digit(place, 0) + Digit(place, 1) + Digit(place, 2); }

// Those of orders three to six: by order, then from xxy to yzz.
inline constexpr int kHigherCumulants = 17;
constexpr int HigherCumulantPlace(int index) {
  for (int order = 3; order <= 6; ++order) {
    for (int place = kDirections - 1; place > 0; --place) {
      if (OrderOf(place) == order && index-- == 0) return place;
    }
  }
  return 0;
}

// How often cumulant `part` times moment `whole - part` occurs in moment `whole`. With the
// moments' generating function M = exp(K), that is Leibniz' rule for a derivative of M' = K' M,
// where ' is along the first axis that `whole` has.
constexpr int TimesInMoment(int whole, int part) {
  int times = 1;
  bool differentiated = false;
  for (int axis = 0; axis < 3; ++axis) {
    const int taken = !differentiated && Digit(whole, axis) > 0 ? 1 : 0;
    differentiated |= taken == 1;
    const int n = Digit(whole, axis) - taken;
    const int k = Digit(part, axis) - taken;
    times *= k < 0 || k > n ? 0 : n == 2 && k == 1 ? 2 : 1;
  }
  return times;
}

// In powers of the speed of sound. The cube's basis shifts only the second cumulants.
CUMULO_INLINE void WriteHigherCumulants(const Cube<float>& populations, float* values) {
  Cube<float> moments = ToMoments(populations);
  const float inverse = 1 / (1 + moments[0]);
  Unroll<kDirections>([&](auto place) { moments[place] *= inverse; });
  Cube<float> cumulants = moments;
  Unroll<kDirections>([&](auto whole) {
    Unroll<whole.value>([&](auto part) {
      constexpr int kTimes = TimesInMoment(whole.value, part.value);
      if constexpr (kTimes > 0)
        cumulants[whole] -= kTimes * cumulants[part] * moments[whole - part];
    });
  });
  Unroll<kHigherCumulants>([&](auto index) {
    constexpr int kPlace = HigherCumulantPlace(index.value);
    values[index] = cumulants[kPlace];
    Unroll<OrderOf(kPlace)>([&](auto) { values[index] *= static_cast<float>(1 / kSoundSpeed); });
  });
}

}  // namespace cumulo
