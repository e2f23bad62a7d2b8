#pragma once

#include "worker/kernels/collision/cumulant_transform.h"

namespace cumulo {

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

// In powers of the speed of sound.
CUMULO_INLINE void WriteHigherCumulants(const Cube<float>& cumulants, float* values) {
  Unroll<kHigherCumulants>([&](auto index) {
    constexpr int kPlace = HigherCumulantPlace(index.value);
    values[index] = cumulants[kPlace];
    Unroll<OrderOf(kPlace)>([&](auto) { values[index] *= static_cast<float>(1 / kSoundSpeed); });
  });
}

}  // namespace cumulo
