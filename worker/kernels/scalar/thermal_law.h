#pragma once

#include "worker/kernels/boundary/wall_law.h"

namespace cumulo {

// What flows from a wall for each unit by which its value exceeds that at a distance, in a
// turbulent boundary layer. Kader's profile (1981) holds at any Prandtl number, from the wall to
// the log layer.
CUMULO_INLINE float TurbulentConductance(float friction_velocity, float distance, float viscosity,
                                         float diffusivity) {
  const float prandtl = AtMost(viscosity / diffusivity, 1e6F);
  const float y_plus = AtLeast(friction_velocity * distance / viscosity, 1e-3F);
  const float conducted = prandtl * y_plus;
  const float cube = conducted * conducted * conducted;
  const float blend = AtLeast(0.01F * cube / (1 / conducted + 5 * prandtl * prandtl), 1e-6F);
  const float root = 3.85F * cbrtf(prandtl) - 1.3F;
  const float logarithmic = 2.12F * QuickLog(prandtl * (1 + y_plus)) + root * root;
  const float profile = conducted * expf(-blend) + logarithmic * expf(-1 / blend);
  return y_plus * viscosity / (distance * profile);
}

// The same in a layer that the wall's own buoyancy drives. Once that is turbulent, it goes with the
// cube root of the difference in value, whatever the wall's size.
struct FreeConvection {
  // That conductance, or `least` if it is more. `excess` is the wall's value less the fluid's.
  CUMULO_INLINE float Conductance(float excess, const Vector<float>& normal, float least) const {
    const float rise = Dot(up, normal);
    const float cube =
        AtLeast(flat * rise * excess, upright * Abs(excess) * Sqrt(AtLeast(1 - rise * rise, 0.F)));
    return cube > least * least * least ? cbrtf(cube) : least;
  }

  Vector<float> up = {};
  // The cubes of the conductances at a difference of one.
  float flat = 0, upright = 0;
};

}  // namespace cumulo
