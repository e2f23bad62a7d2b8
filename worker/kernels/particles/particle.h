#pragma once

#include <cstdint>

#include "common/vec3.h"
#include "worker/kernels/number.h"

// Particles count time in steps of the coarsest level. Velocities are the lattice's, which are the
// same on all levels and, in a rotating frame, relative to it.

namespace cumulo {

// A point in the fluid, as seen from a fluid cell near it: its home. A particle changes its home
// only along links that nothing cuts, and so can no more pass a wall than the fluid can. Its
// place is also as exact at the far end of a long domain as at the near one.
struct Whereabouts {
  Int3 cell;
  int level;
  // From the cell's centre, in its edges. It passes 1/2 only where a wall hides the next cell.
  Vector<float> offset;
};

enum class Fate : uint16_t { kInside, kDeposited, kGone };

// Aligned for a GPU's widest loads.
struct alignas(16) Particle {
  Whereabouts at;
  Vector<float> velocity;
  // The fluid's, there.
  Vector<float> flow;
  Fate fate;
  // The surface at which it ended.
  uint16_t patch;
  // Now, or when it ended.
  double age;
};

// The largest component's size.
CUMULO_INLINE float Longest(const Vector<float>& v) {
  return AtLeast(Abs(v[0]), AtLeast(Abs(v[1]), Abs(v[2])));
}

CUMULO_INLINE Vector<float> Minus(const Vector<float>& a, const Vector<float>& b) {
  return Plus(a, -1.F, b);
}

// A share of the way from a to b.
CUMULO_INLINE Vector<float> Between(const Vector<float>& a, const Vector<float>& b, float share) {
  return Plus(a, share, Minus(b, a));
}

}  // namespace cumulo
