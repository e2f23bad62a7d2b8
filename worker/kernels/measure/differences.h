#pragma once

#include "worker/kernels/collision/eddy_viscosity.h"

namespace cumulo {

// The velocity's first and second derivatives along each axis.
struct VelocityDerivatives {
  Slopes<float> along, bend;
};

// From the parabola through three cells in a row: the cell and its neighbours or, beside a surface,
// the next two inwards. next(cell, face) is the cell beyond a face, lower before upper along each
// axis, and id(cell) is 0 if there is none.
template <class Cell, class Next, class Id, class Velocity>
CUMULO_INLINE VelocityDerivatives Differentiate(const Cell& cell, const Next& next, const Id& id,
                                                const Velocity& velocity) {
  VelocityDerivatives found = {};
  const Vector<float> own = velocity(id(cell));
  Unroll<3>([&](auto axis) {
    const Cell lower = next(cell, 2 * axis);
    const Cell upper = next(cell, 2 * axis + 1);
    if (id(lower) == 0 && id(upper) == 0) return;
    const bool up = id(upper) != 0;
    const bool central = up && id(lower) != 0;
    const Cell near = up ? upper : lower;
    const CellId third = id(central ? lower : next(near, 2 * axis + (up ? 1 : 0)));
    const Vector<float> second = velocity(id(near));
    const Vector<float> rise = Plus(second, -1.F, own);
    if (third != 0) {
      found.bend[axis] =
          Plus(Plus(velocity(third), -1.F, central ? own : second), central ? 1.F : -1.F, rise);
    }
    found.along[axis] =
        Plus(Vector<float>::Zero(), up ? 1.F : -1.F, Plus(rise, -0.5F, found.bend[axis]));
  });
  return found;
}

}  // namespace cumulo
