#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/scalar/transport.h"

// Where the fluid touches a surface, as a scalar sees it.

namespace cumulo {

// A cell with cut links.
struct TouchingCell {
  // Does the limiter's work for the next collision. A population that comes back to the cell may
  // carry a value from beyond the wall, so those do not count.
  template <class R>
  CUMULO_INLINE void Limit(const ScalarLaw& law, ScalarCell<R>& cell) const {
    const Vector<R> reach = cell.Reach();
    if (Abs(reach[0]) + Abs(reach[1]) + Abs(reach[2]) <= law.Room(cell.value)) return;
    R up(1e-20F), down(1e-20F);
    ForEachRow(kAllLinks & ~links, [&](auto out, int /*row*/) {
      up = AtLeast(up, Along<out.value>(reach));
      down = AtLeast(down, -Along<out.value>(reach));
    });
    const R share = AtMost(AtMost(R(law.highest) - cell.value, up) / up,
                           AtMost(cell.value - R(law.lowest), down) / down);
    cell.moment = Scaled(AtLeast(share, R(0)), cell.moment);
  }

  CellId id;
  // A bit for each direction in which a population comes back to it.
  uint32_t links : 31;
  uint32_t owned : 1;
  // The speed of the fastest body's surface that it touches.
  float wall_speed;
  // By face, the cell beyond it; or 0.
  CellId beside[6];
  // Its contacts end where the next cell's begin.
  uint32_t first_contact;
};

// The links of a cell that meet one patch where it faces one way.
struct Contact {
  CUMULO_INLINE float area() const { return -Dot(lean, normal); }
  CUMULO_INLINE float true_area() const { return stretch * area(); }

  // Into the fluid, and the cell's distance along it.
  Vector<float> normal;
  float distance;
  // A curved surface's true area over area(), which is that half way to the cell.
  float stretch;
  // The sums of 6 w c and of 6 w c c over the links.
  Vector<float> lean;
  Symmetric<float> spread;
  uint16_t patch;
  // Whether this level owns its piece of the surface.
  bool counts;
  // Whether it is of a wall at which a layer thinner than a cell may be modelled.
  bool modelled;
};

// Where a contact's wall law reads the flow, as in a WallSite.
struct ContactLaw {
  Vector<float> velocity;
  float distance, outer_distance;
  CellId outer_cell;
};

// What a scalar's contact is given.
struct ContactSetting {
  static constexpr int32_t kFlux = -1, kValue = -2;

  // One of those, or the node of a solid.
  int32_t source;
  // The flux into the fluid, the value, or the solid's resistance from its node to the surface.
  float given;
};

// In the last step: the flux into the fluid, and the value on the surface.
struct ContactReading {
  float flux, value;
};

}  // namespace cumulo
